"""A Telegram bot that hosts High Society and 1111-9999."""
