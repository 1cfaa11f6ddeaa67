"""The workbook, CSV, JSON and PDF, all from the same tables."""
