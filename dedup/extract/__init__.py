"""Bytes to paragraphs."""
