"""A competition: a roster that plays at many tables, and ends in one ranking."""
