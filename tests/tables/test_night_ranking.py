"""A night's standings and podium, beside a count that is made another way."""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest

from tests.support.nights import after, member, next_round, night_of, placed, round_played
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions.nights import scoring
from tools.night_odds import share_of_nights_won, strength_for


def random_result(chance, heat):
    scores = [chance.randrange(6) for _ in heat.players]
    absent = tuple(at for at in range(len(scores)) if chance.random() < 0.04)
    return placed(*(1 + sum(other > own for other in scores) for own in scores), absent=absent)


def counted(heats, users):
    """As a club would on paper: each pair at a table has played a duel."""
    points, wins, opponents = defaultdict(Fraction), defaultdict(int), defaultdict(list)
    for heat in heats:
        places, share = heat.result.places, Fraction(1, len(heat.players) - 1)
        for own, other in permutations(range(len(places)), 2):
            opponents[heat.players[own]].append((heat.players[other], share))
            if heat.players[own] and own not in heat.result.absent and places[own] <= places[other]:
                points[heat.players[own]] += share * (24 if places[own] < places[other] else 12)
        for seat, user in enumerate(heat.players):
            wins[user] += places[seat] == 1 and seat not in heat.result.absent
    strength = {u: sum(points[other] * share for other, share in opponents[u]) for u in users}
    in_order = sorted(users, key=lambda u: (-points[u], -wins[u], -strength[u], users.index(u)))
    return [(user, points[user]) for user in in_order]


@pytest.mark.parametrize("game", ["society", "digits"])
def test_the_standings_the_finalists_and_the_winner_are_as_counted_on_paper(game):
    for size in [*range(5, 30), 47, 63]:
        chance, night, heats = Random(size), night_of(size, game, size), []
        users, away = [*range(1, size + 1)], set()
        for number in range(3):
            night = next_round(night)
            if number == 0:
                night = after(night, member(size + 1), c.SignUp())
                users.append(size + 1)
            night = round_played(night, lambda heat, chance=chance: random_result(chance, heat))
            heats += night.night.rounds[-1].heats
            away |= {heat.players[seat] for heat in heats for seat in heat.result.absent}
            standings = [(each.entrant.user, each.points) for each in scoring.standings(night)]
            assert standings == counted(heats, users)

        best = [user for user, _ in standings if user not in away][:4]
        night = next_round(night)
        (final,) = night.night.playing.heats
        assert sorted(filter(None, final.players)) == sorted(best)
        places = [chance.randint(1, 3) for _ in final.players]
        night = round_played(night, lambda _, places=places: placed(*places))
        place_of = dict(zip(final.players, places, strict=True))
        podium = [each.user for each in scoring.podium(night)]
        assert podium[: len(best)] == sorted(best, key=place_of.get)[:3]


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_the_average_is_the_same_at_every_size_of_table_whatever_the_ties(seats):
    for places in product(range(seats), repeat=seats):
        assert sum(scoring.points_for(places, seat) for seat in range(seats)) == 12 * seats


def test_the_odds_are_even_among_equals_and_rise_with_strength():
    assert strength_for(0.25) == 1
    assert 0.01 < share_of_nights_won("luce", 0.25, nights=150) < 0.12
    assert share_of_nights_won("luce", 0.9, nights=50) > 0.7
