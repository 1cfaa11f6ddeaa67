"""The records that the packages pass to each other.

The index stores them by field name, so a new field needs a default, and a renamed one a migration.
"""
