"""The SQLite index."""
