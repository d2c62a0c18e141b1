"""Who sits with whom in a round."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

from tgbot.tables.competitions.nights.model import Heat
from tgbot.tables.ids import NOBODY, UserId

_USUAL_TABLE = 4
_MOST_TRIES = 40
# Meeting someone again weighs more than any number of small tables.
_A_MEETING = 1000


def table_sizes(people: int, fewest_seats: int) -> list[int]:
    """Tables of four, or as near as can be without a computer."""
    tables = max(1, min(-(-people // _USUAL_TABLE), people // fewest_seats))
    size, larger = divmod(people, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def seated(
    people: Sequence[UserId], fewest_seats: int, earlier: Sequence[Heat], chance: Random
) -> list[list[UserId]]:
    """As few as can be meet again. Then the small tables go to those who have had the fewest.

    Each try shuffles, and swaps two people for as long as that helps.
    """
    sizes = table_sizes(len(people), fewest_seats)
    burden = _Burden(earlier, max(sizes))
    tries: list[tuple[int, list[list[UserId]]]] = []
    while len(tries) < _MOST_TRIES and all(weight >= _A_MEETING for weight, _ in tries):
        shuffled = chance.sample(people, len(people))
        tables = [[shuffled.pop() for _ in range(size)] for size in sizes]
        while any([_swap(*pair, burden) for pair in combinations(tables, 2)]):  # noqa: C419
            pass
        tries.append((sum(burden.of(each, table) for table in tables for each in table), tables))
    return min(tries)[1]


def leader_of(players: Sequence[UserId], earlier: Iterable[Heat]) -> int:
    """The first of the people who have led the least."""
    led = Counter(each.players[each.leader] for each in earlier)
    return min(range(len(players)), key=lambda at: (players[at] == NOBODY, led[players[at]]))


class _Burden:
    """What speaks against someone's sitting at a table."""

    def __init__(self, earlier: Sequence[Heat], largest: int) -> None:
        self._largest = largest
        self._met = Counter((a, b) for heat in earlier for a in heat.players for b in heat.players)
        small = (heat for heat in earlier if len(heat.players) < largest)
        self._small_tables = Counter(user for heat in small for user in heat.players)

    def of(self, user: UserId, table: Sequence[UserId], instead_of: UserId = NOBODY) -> int:
        others = (each for each in table if each not in (user, instead_of))
        meetings = sum(self._met[user, other] for other in others)
        return meetings * _A_MEETING + self._small_tables[user] * (len(table) < self._largest)


def _swap(one: list[UserId], other: list[UserId], burden: _Burden) -> bool:
    """Exchange two people, if any such exchange helps."""
    for a in one:
        for b in other:
            as_it_is = burden.of(a, one) + burden.of(b, other)
            if as_it_is and burden.of(a, other, b) + burden.of(b, one, a) < as_it_is:
                one[one.index(a)], other[other.index(b)] = b, a
                return True
    return False
