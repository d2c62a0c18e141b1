"""What a Redis holds for the bot, read without the bot's own store."""

import msgspec

from tests.support.redis_server import RedisServer
from tgbot.store.keyspace import UNSAVED_KEYS
from tgbot.store.logs import read_log
from tgbot.tables.competitions.model import Competition
from tgbot.tables.log import Log
from tgbot.tables.ratings import Standing

# Keys that may outlive every table.
_LASTING = {
    *("prefs", "standings", "chats", "reachable", "log", "logs", "rivals", "progress", "orders"),
    *("clock", "pulse", "seen", "ended", "alias", "rematch", "finished", "slot", "contest_at"),
    *("contest", "contests", "history", "week", "night_at"),
    *(key.name.partition(":")[0] for key in UNSAVED_KEYS),
} - {"restoring"}


class Stored:
    def __init__(self, server: RedisServer, bot_id: int) -> None:
        self.redis = server.client(decode_responses=True)
        self.prefix = f"tgbot:{bot_id}:"

    def names(self, start: str = "") -> list[str]:
        """What follows `start` in the names of the keys that begin with it."""
        whole_start = self.prefix + start
        return [key.removeprefix(whole_start) for key in self.redis.keys(whole_start + "*")]

    def left_over(self) -> list[str]:
        return [name for name in self.names() if name.partition(":")[0] not in _LASTING]

    def nights_under_way(self) -> list[str]:
        records = filter(
            None,
            (
                self.redis.hget(f"{self.prefix}contest:{e}", "record")
                for e in self.names("contest:")
            ),
        )
        kept = (msgspec.json.decode(each, type=Competition) for each in records)
        return [
            each.id for each in kept if each.is_night and each.night.rounds and not each.closing
        ]

    def log(self, table_id: str) -> Log | None:
        lines = self.redis.lrange(f"{self.prefix}log:{table_id}", 0, -1)
        return read_log([line.encode() for line in lines]) if lines else None

    def standings(self, chat: int | str) -> dict[tuple[str, int], tuple[int, int]]:
        """Games and wins, by game and person."""
        counted = {}
        for field, record in self.redis.hgetall(f"{self.prefix}standings:{chat}").items():
            game, _, user = field.partition(":")
            if user:
                standing = msgspec.json.decode(record, type=Standing)
                counted[game, int(user)] = standing.games, standing.wins
        return counted
