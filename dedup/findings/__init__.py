"""From scored pairs to groups, keepers, differences, advice and changes."""
