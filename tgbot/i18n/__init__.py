"""Catalogs, numbers, text direction, and reading what people type."""
