"""From the sources to stored documents with lasting ids."""
