"""The review app: server-rendered pages on the index, and the server that carries them."""
