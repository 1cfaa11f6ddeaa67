"""Decisions: their rules, and reading them back from a workbook."""
