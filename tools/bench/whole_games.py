"""Memory and messages, from games that are played through the chat from lobby to result."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from statistics import mean

from tests.support.redis_server import wait_until
from tgbot.games.society.model import LUXURY_POINTS
from tgbot.playground.telegram import Call
from tgbot.tables.timing import HOUR
from tools.bench.arena import Arena, progress
from tools.bench.contenders import Tgbot
from tools.bench.figures import Figure
from tools.bench.players import Party

_WRITES = ("sendMessage", "sendPhoto", "editMessageText", "editMessageReplyMarkup")
_LAST_LOT = len(LUXURY_POINTS)


@dataclass
class Game:
    """Its players are unhurried: each waits until the bot has nothing more to send."""

    bot: Tgbot
    party: Party
    moves: int = 0
    auctions: int = 0

    async def play(self, until_lot: int | None = None) -> None:
        await self.bot.settle()
        while (lot := self.party.lot) not in (None, until_lot):
            await self.party.move()
            self.moves, self.auctions = self.moves + 1, lot or 0
            await self.bot.settle()

    @property
    def writes_allowed(self) -> int:
        return self.moves + 4 * self.auctions + 15


async def whole_games(arena: Arena) -> list[Figure]:
    bot = await arena.new_bot(tables=0)
    progress(f"playing {arena.plan.whole_games} whole games")
    writes: Counter[int] = Counter()

    def count(call: Call) -> None:
        if call.method in _WRITES:
            writes[call.params["chat_id"]] += 1

    bot.telegram.observers.append(count)
    for number in range(arena.plan.whole_games):
        await bot.add_party(number, in_mid_game=False)
    games = [Game(bot, party) for party in bot.parties]
    await asyncio.gather(*(game.party.begin(pause=bot.settle) for game in games))
    await asyncio.gather(*(game.play(until_lot=_LAST_LOT) for game in games))
    memory = _bytes_in_redis(bot) / (await bot.store.jobs.census()).live_tables
    await asyncio.gather(*(game.play() for game in games))
    bot.telegram.observers.remove(count)
    # Their first game has also made what a group and a person need only once.
    before, again = await _bytes_that_stay(bot), [Game(bot, party) for party in bot.parties]
    await asyncio.gather(*(game.party.begin(pause=bot.settle) for game in again))
    await asyncio.gather(*(game.play() for game in again))
    finished = (await _bytes_that_stay(bot) - before) / len(again)
    bot.moves_seen = sum(game.moves for game in games + again)
    await bot.check_moves()

    def in_group(game: Game) -> int:
        return writes[game.party.chat.id]

    def in_private(game: Game) -> int:
        return sum(writes[person.id] for person in game.party.people)

    worst = max(games, key=lambda game: in_group(game) + in_private(game) - game.writes_allowed)
    return [
        Figure(
            "Redis memory per live table and its log, at the last lot",
            memory / 1000,
            "KB",
            at_most=8,
        ),
        Figure("Redis memory per finished game", finished / 1000, "KB", at_most=2.5),
        Figure(
            f"Messages and edits, worst game ({worst.moves} moves, {worst.auctions} auctions)",
            in_group(worst) + in_private(worst),
            at_most=worst.writes_allowed,
        ),
        Figure("Mean game: moves", mean(game.moves for game in games)),
        Figure("Mean game: messages and edits in the group", mean(map(in_group, games))),
        Figure("Mean game: messages and edits in private chats", mean(map(in_private, games))),
    ]


async def _bytes_that_stay(bot: Tgbot) -> int:
    """Once the tables are cleared away."""
    with bot.redis.client() as client:
        await asyncio.to_thread(
            wait_until, lambda: not client.keys("*:table:*"), "no table is left"
        )
    return _bytes_in_redis(bot, least_life=HOUR)


def _bytes_in_redis(bot: Tgbot, least_life: int = 0) -> int:
    """Every key on the server that lives so long. One that has just expired counts for nothing."""
    with bot.redis.client() as client:
        keys = [key for key in client.keys("*") if not 0 <= client.ttl(key) < least_life]
        return sum(client.memory_usage(key, samples=0) or 0 for key in keys)
