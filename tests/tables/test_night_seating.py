"""Who sits with whom at a night of any size, while people come and go."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from tests.support.nights import after, member, next_round, night_of, round_played
from tgbot.games import GAMES
from tgbot.tables.competitions import commands as c


def companies(round_):
    return [[user for user in heat.players if user] for heat in round_.heats]


def pairs(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def repeats(tables, met):
    return sum(met[pair] for pair in pairs(tables))


def every_seating(people, sizes):
    if not sizes:
        yield []
    for size in set(sizes):
        other_sizes = list(sizes)
        other_sizes.remove(size)
        for others in combinations(people[1:], size - 1):
            left = [each for each in people[1:] if each not in others]
            yield from ([[people[0], *others], *rest] for rest in every_seating(left, other_sizes))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("sizes", [range(4, 24), range(24, 46), range(46, 65)], ids=str)
def test_everyone_present_has_one_seat_and_meets_as_few_again_as_can_be(game, sizes):
    for size in sizes:
        chance, fewest = Random(size), GAMES[game].players[0]
        night, present, known, met = (
            night_of(size, game, size),
            {*range(1, size + 1)},
            size,
            Counter(),
        )
        for _ in range(3):
            night = next_round(night)
            tables = companies(night.night.playing)
            counts = [*map(len, tables)]
            assert sorted(user for table in tables for user in table) == sorted(present)
            assert max(counts) - min(counts) <= 1
            assert max(counts) <= 5
            for heat in night.night.playing.heats:
                assert heat.players.count(0) == max(0, fewest - len(present))
                assert heat.players[heat.leader]
            if len(present) <= 11:
                least = min(repeats(each, met) for each in every_seating(sorted(present), counts))
                assert repeats(tables, met) == least, size
            elif len(present) >= 16:
                assert repeats(tables, met) == 0, size
            met += pairs(tables)

            for user in chance.sample(sorted(present), min(chance.randrange(3), len(present) - 2)):
                night = after(night, member(user), c.Withdraw())
                present.remove(user)
            for user in (chance.randint(1, known), known + 1)[: chance.randrange(3)]:
                if user <= 64 and night.night.has_rounds_left:
                    night, known = after(night, member(user), c.SignUp()), max(known, user)
                    present.add(user)
            night = round_played(night)
        (final,) = companies(next_round(night).night.playing)
        assert len(final) == min(4, len(present))
        assert set(final) <= present


@pytest.mark.parametrize("size", [4, 5, 7, 8, 12, 18, 33, 64])
def test_nobody_leads_twice_while_someone_at_their_table_has_yet_to_lead(size):
    night, led = night_of(size, round_count=5), Counter()
    for _ in range(5):
        night = next_round(night)
        for heat in night.night.playing.heats:
            assert led[heat.players[heat.leader]] == min(led[user] for user in heat.players)
            led[heat.players[heat.leader]] += 1
        night = round_played(night)
