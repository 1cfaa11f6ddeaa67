"""Where documents live: drives, archives, wiki exports and web sites."""
