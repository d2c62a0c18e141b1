"""A game night: rounds at many tables, and a final of the best."""
