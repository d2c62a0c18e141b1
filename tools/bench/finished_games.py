"""What very many finished games leave in Redis, written there directly.

They are of both games, by turns. A tenth were played in one group, and another tenth by link, all
with the same person. So there are large keys too, and an erasure that has much to do.
"""

import time
from collections import defaultdict
from functools import cache
from random import Random

import msgspec
from msgspec.structs import replace
from redis import Redis

from tgbot.games import GAMES
from tgbot.games.digits.arithmetic import number_of
from tgbot.games.digits.model import Arrange
from tgbot.store.formats import FORMAT
from tgbot.store.logs import log_line
from tgbot.tables import commands, lobby, play
from tgbot.tables.homes import InGroup
from tgbot.tables.log import Entry, Opening, exact, opening_of
from tgbot.tables.model import AnyTable, Options, Seat, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.ratings import Finish, Standing
from tgbot.tables.timing import DAY
from tools.bench.seeding import choose_move

KEENEST = 1_000_000
_GAMES_TO_A_GROUP = 20
_DIFFERENT_GAMES = 23


def seed_finished_games(redis: Redis, prefix: str, games: int) -> None:
    now, pipe = time.time(), redis.pipeline(transaction=False)
    dated, hashes, sets = defaultdict(dict), defaultdict(dict), defaultdict(set)
    for number in range(games):
        table_id, (group, people) = f"g{number:07}", _players(number)
        opening, entries = _game(number % _DIFFERENT_GAMES)
        seats = tuple(Seat(user, f"Player {user}") for user in people)
        first_line = log_line(replace(opening, table=table_id, seats=seats, at=now))
        pipe.rpush(f"{prefix}log:{table_id}", first_line, *entries)
        pipe.expire(f"{prefix}log:{table_id}", 30 * DAY)
        if len(pipe) > 1000:
            pipe.execute()
        for place, user in enumerate(people):
            chat, name = group or user, f"Player {user}"
            result = False, exact(now), place, len(people)
            finish = msgspec.json.encode(Finish(FORMAT, user, table_id, opening.game, *result))
            dated[f"logs:{user}"][table_id] = dated[f"history:{user}"][finish] = now
            # Of a month's games, a quarter are this week's.
            if number // 10 % 4 == 0:
                dated[f"week:{chat}"][finish] = now
            standing = msgspec.json.encode(Standing(name, 25.1234567, 8.1234567, 20, 5))
            hashes[f"standings:{chat}"][f"{opening.game}:{user}"] = standing
            sets[f"chats:{user}"].add(chat)
            for other in () if group else set(people) - {user}:
                hashes[f"rivals:{user}"] |= {
                    f"{other}:name": f"Player {other}",
                    f"{other}:ahead": 1,
                }
    for key, members in dated.items():
        pipe.zadd(prefix + key, members).expire(prefix + key, 30 * DAY)
    for key, fields in hashes.items():
        pipe.hset(prefix + key, mapping={"format": FORMAT, **fields})
    for key, members in sets.items():
        pipe.sadd(prefix + key, *members)
    pipe.execute()


def _players(number: int) -> tuple[int, list[int]]:
    """The group, or 0, and the four people."""
    party = number // _GAMES_TO_A_GROUP
    people = [2 * KEENEST + 4 * party + seat for seat in range(4)]
    if number % 10 < 2:
        return -(number % 10), [KEENEST, *people[1:]]
    return -2 - party, people


@cache
def _game(seed: int) -> tuple[Opening, list[bytes]]:
    chance, seats = Random(seed), tuple(Seat(user=seat + 1) for seat in range(4))
    game = GAMES["digits" if seed % 2 else "society"]
    opened: AnyTable = Table(
        id="", game=game.name, home=InGroup(ChatPlace(-1)), options=Options(60), seats=seats
    )
    table = dealt = lobby.begin(opened, seed, 0).table
    entries = []
    while not table.ending:
        seat = table.state.turn
        if game.name == "society":
            move = commands.Move(choose_move(table.state, chance))
        else:
            move = commands.Move(Arrange(number_of(table.state.hands[seat])))
        entries.append(log_line(Entry(chance.randrange(1000, 9000), seat, move)))
        table = play.move(table, seat, move, 0).table
    return opening_of(dealt, seed), entries
