"""The bot's own usernames, which its owner can change while it runs."""

import time
from contextlib import suppress
from math import inf

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError
from tgbot.screens.voices import Voices

_ASKING_SECONDS = 3


class Identity:
    def __init__(self, api: Api, voices: Voices, bot_id: int, pause: float) -> None:
        """Commands for other bots cause a look-up at most once in `pause` seconds."""
        self.id = bot_id
        self._api = api
        self._voices = voices
        self._pause = pause
        self._others: frozenset[str] = frozenset()
        self._asked = -inf
        api.on_own_name = self._rename

    def _rename(self, username: str) -> None:
        self._voices.username = username

    def _knows(self, username: str) -> bool:
        return username.lower() in (self._voices.username.lower(), *self._others)

    async def is_called(self, username: str) -> bool:
        if not self._knows(username) and time.monotonic() - self._asked > self._pause:
            self._asked = time.monotonic()
            with suppress(CallError, KeyError, TypeError):
                me = await self._api.call("getMe", _ASKING_SECONDS)
                self._others = frozenset(map(str.lower, me.get("active_usernames", ())))
                self._rename(me["username"])
        return self._knows(username)
