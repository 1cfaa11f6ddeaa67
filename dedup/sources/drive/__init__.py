"""Folders on this machine, and mounted shares."""
