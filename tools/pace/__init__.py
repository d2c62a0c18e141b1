"""How long games take, and how much of that is spent waiting for the bot."""
