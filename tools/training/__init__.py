"""Training High Society's hard player, and searching for simple rules that beat it."""
