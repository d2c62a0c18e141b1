"""Who has opened a page, by Telegram's signature; and which table, by our own."""

import hmac
from base64 import urlsafe_b64encode
from typing import NamedTuple
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

from tgbot.reception.callers import Caller, FromPage
from tgbot.tables.ids import TableId, UserId, foreign_chat

LIFE_SECONDS = 24 * 3600
_CLOCK_SKEW = 300
_ID_LENGTH = 8


class User(Struct, frozen=True):
    id: UserId
    first_name: str = ""
    last_name: str = ""
    language_code: str | None = None


class Launch(NamedTuple):
    user: User
    chat_instance: str
    expires: float

    def caller(self, action: str = "", guards_taps: bool = False) -> Caller:
        return Caller(
            user=self.user.id,
            origin=FromPage(foreign_chat(self.chat_instance), guards_taps),
            full_name=f"{self.user.first_name} {self.user.last_name}",
            app_language=self.user.language_code,
            action=action,
        )


class Signatures:
    def __init__(self, token: str) -> None:
        self._launch_key = hmac.digest(b"WebAppData", token.encode(), "sha256")
        self._table_key = hmac.digest(b"tgbot live table", token.encode(), "sha256")

    def launch(self, init_data: str, now: float) -> Launch | None:
        """None if it is forged or stale."""
        try:
            pairs = parse_qsl(init_data, keep_blank_values=True, max_num_fields=30)
            fields = dict(pairs)
            signed = "\n".join(f"{name}={value}" for name, value in sorted(pairs) if name != "hash")
            expected = hmac.digest(self._launch_key, signed.encode(), "sha256").hex()
            if not hmac.compare_digest(expected.encode(), fields["hash"].encode()):
                return None
            user, at = msgspec.json.decode(fields["user"], type=User), int(fields["auth_date"])
        except (KeyError, ValueError, msgspec.DecodeError):
            return None
        if not -_CLOCK_SKEW <= now - at <= LIFE_SECONDS:
            return None
        return Launch(user, fields.get("chat_instance", ""), at + LIFE_SECONDS)

    def key_of(self, table: TableId) -> str:
        signature = hmac.digest(self._table_key, table.encode(), "sha256")
        return table + urlsafe_b64encode(signature[:15]).decode()

    def table_in(self, key: str) -> TableId | None:
        table = TableId(key[:_ID_LENGTH])
        return table if key.isascii() and hmac.compare_digest(self.key_of(table), key) else None
