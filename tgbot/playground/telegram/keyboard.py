"""Reads an inline keyboard as strictly as Telegram does."""

from .errors import bad_request
from .model import Button, Json
from .text import clean_text, is_link

MAX_DATA_BYTES = 64
MAX_IN_ROW = 12
MAX_IN_ALL = 300
_STYLES = (None, "primary", "success", "danger")


def read_keyboard(markup: Json | None) -> list[list[Button]]:
    """Buttons past the limits are dropped without a word."""
    rows: list[list[Button]] = []
    room = MAX_IN_ALL
    for row in (markup or {}).get("inline_keyboard", ()):
        if not isinstance(row, list) or not all(isinstance(button, dict) for button in row):
            raise bad_request('field "inline_keyboard" must be an Array of Arrays')
        if buttons := [_button(button) for button in row[: min(MAX_IN_ROW, room)]]:
            rows.append(buttons)
            room -= len(buttons)
    return rows


def _button(fields: Json) -> Button:
    text, data, url = fields.get("text"), fields.get("callback_data"), fields.get("url")
    problem = None
    if not isinstance(text, str) or not text:
        problem = 'Can\'t find field "text"'
    elif not data and not url:
        problem = "Text buttons are unallowed in the inline keyboard"
    elif fields.get("style") not in _STYLES:
        problem = "Invalid button style specified"
    if problem:
        raise bad_request(f"can't parse inline keyboard button: {problem}")
    if url and not is_link(url):
        raise bad_request("BUTTON_URL_INVALID")
    if data and (not isinstance(data, str) or len(data.encode()) > MAX_DATA_BYTES):
        raise bad_request("BUTTON_DATA_INVALID")
    return Button(clean_text(fields["text"]), None if url else data, url, fields.get("style"))
