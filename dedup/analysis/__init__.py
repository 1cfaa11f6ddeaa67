"""The analysis of a scan: it runs `match/` and the differences over the texts in the index, and caches the results."""
