"""From features to scored pairs. Nothing here reads or writes a file."""
