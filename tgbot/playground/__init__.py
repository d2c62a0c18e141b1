"""The real bot against a local stand-in for Telegram, in the browser."""
