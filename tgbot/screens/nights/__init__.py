"""A game night's messages: in its group, to its organiser, and to each entrant."""
