"""Opening a bot's main Mini App by a `startapp` link."""

import hashlib
import hmac
import json
import time
import zlib
from urllib.parse import quote, urlencode

from .model import Chat, Person

_THEMES = {
    False: ("#ffffff", "#000000", "#efeff3", "#2481cc"),
    True: ("#212121", "#ffffff", "#303030", "#766ac8"),
}
_COLOURS = ("bg_color", "text_color", "secondary_bg_color", "button_color")


def launch_data(
    token: str, person: Person, start: str, chat: Chat | None = None, at: float | None = None
) -> str:
    """Signed as Telegram signs it for the bot. Its second, Ed25519 signature is left out."""
    user = {"id": person.id, "first_name": person.name, "language_code": person.language_code}
    fields = {
        "user": json.dumps(user, ensure_ascii=False, separators=(",", ":")),
        "start_param": start,
        "auth_date": str(int(time.time() if at is None else at)),
    }
    if chat is not None:
        fields["chat_instance"] = str(zlib.crc32(str(chat.id).encode()))
    secret = hmac.new(b"WebAppData", token.encode(), hashlib.sha256).digest()
    lines = "\n".join(f"{name}={fields[name]}" for name in sorted(fields))
    fields["hash"] = hmac.new(secret, lines.encode(), hashlib.sha256).hexdigest()
    return urlencode(fields, quote_via=quote)


def launch_url(app_url: str, start: str, data: str, dark: bool = False) -> str:
    fragment = {
        "tgWebAppData": data,
        "tgWebAppVersion": "8.0",
        "tgWebAppPlatform": "weba",
        "tgWebAppThemeParams": json.dumps(dict(zip(_COLOURS, _THEMES[dark], strict=True))),
    }
    return f"{app_url}?tgWebAppStartParam={quote(start)}#{urlencode(fragment, quote_via=quote)}"
