"""Runs `match/` and the differences over the texts in the index, and caches what they give."""
