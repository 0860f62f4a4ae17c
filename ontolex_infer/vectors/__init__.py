"""Word vectors: their files, nearest neighbours, projection through dictionaries, and alignment."""
