"""Pure: a view and a language give text and buttons."""
