"""The real bot against a local stand-in for Telegram, in the browser."""

from .server import DEFAULT_PORT, PortInUse, serve

__all__ = ["DEFAULT_PORT", "PortInUse", "serve"]
