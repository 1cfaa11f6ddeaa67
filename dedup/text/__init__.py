"""Normalising, tokens, stopwords and the features of a text."""
