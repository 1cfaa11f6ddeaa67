"""Builds `sample_corpus/`, the shared drive of a fictional company, from `corpus.toml` and `texts/`."""
