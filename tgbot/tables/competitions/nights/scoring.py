"""Points, standings and the podium."""

from collections import Counter
from typing import NamedTuple

from tgbot.tables.competitions.model import Competition, Entrant
from tgbot.tables.competitions.nights.model import Fate, Heat, Night
from tgbot.tables.ids import NOBODY, UserId

# For coming first. It divides evenly at tables of two to five, ties included.
FULL_POINTS = 24
_PODIUM = 3


class Score(NamedTuple):
    entrant: Entrant
    points: int
    wins: int
    # The points of their opponents, at an average table's size.
    opposition: int


def points_for(places: tuple[int, ...], seat: int) -> int:
    """By the share of opponents beaten, so that the average is the same at any table."""
    others = places[:seat] + places[seat + 1 :]
    halves = sum(2 * (other > places[seat]) + (other == places[seat]) for other in others)
    return FULL_POINTS * halves // (2 * len(others))


def points_at(heat: Heat) -> dict[UserId, int]:
    """A game that could not be played out is a draw."""
    if (result := heat.result) is None:
        return {}
    places = result.places or (0,) * len(heat.players)
    return {
        user: 0 if seat in result.absent else points_for(places, seat)
        for seat, user in enumerate(heat.players)
        if user != NOBODY
    }


def winners_at(heat: Heat) -> list[UserId]:
    """What a computer has won for someone is not theirs."""
    result = heat.result
    seats = (seat for seat in result.winners if seat not in result.absent) if result else ()
    return [heat.players[seat] for seat in seats if heat.players[seat] != NOBODY]


def standings(competition: Competition) -> list[Score]:
    """Before the final: by points, wins, opposition, and then by who joined first."""
    heats = _qualifying(competition.night)
    points, wins, opposition = Counter[UserId](), Counter[UserId](), Counter[UserId]()
    for heat in heats:
        points.update(points_at(heat))
        wins.update(winners_at(heat))
    for heat in heats:
        everyones = sum(points[user] for user in heat.players)
        for user in heat.players:
            opposition[user] += (everyones - points[user]) * FULL_POINTS // (len(heat.players) - 1)
    scores = (
        Score(each, points[each.user], wins[each.user], opposition[each.user])
        for each in competition.entrants
    )
    return sorted(scores, key=lambda each: each[1:], reverse=True)


def podium(competition: Competition) -> list[Entrant]:
    """By their places in the final. The standings settle a tie, and stand in for a final."""
    if competition.night.fate is not Fate.PLAYED:
        return []
    final = last.heats[0] if (last := competition.night.final) else None
    earned = points_at(final) if final else {}
    if final and final.result:
        # Whoever has stayed comes before a finalist who has not.
        earned |= {final.players[seat]: -1 for seat in final.result.absent}
    placed = [each for each in standings(competition) if each.points or each.entrant.user in earned]
    placed.sort(key=lambda each: earned.get(each.entrant.user, -2), reverse=True)
    return [each.entrant for each in placed[:_PODIUM]]


def _qualifying(night: Night) -> list[Heat]:
    rounds = (each for each in night.rounds if not each.is_final)
    return [heat for each in rounds for heat in each.heats if heat.result]
