"""Web and intranet pages: fetching them politely and within the named hosts."""
