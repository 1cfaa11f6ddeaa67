"""A module for each command other than `scan`, shared by the command line and the Python API."""
