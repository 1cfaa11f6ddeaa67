"""Files that hold several documents: archives and wiki exports."""
