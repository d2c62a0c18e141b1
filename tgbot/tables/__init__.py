"""Pure: what all games share. The model, its commands and events, and `decide` between them."""
