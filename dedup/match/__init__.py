"""Matching: from texts' features to scored pairs. Nothing here touches the index or the documents' files."""
