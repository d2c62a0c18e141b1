"""How a result changes the standings."""

from collections.abc import Mapping

from msgspec import Struct
from openskill.models import PlackettLuce

from tgbot.games import game_named
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.model import AnyTable, Presence

_BASE_RATING = 1000
_RATING_PER_SKILL = 20


class Standing(Struct, frozen=True):
    """One person's record at one game in one chat."""

    name: str
    mu: float
    sigma: float
    games: int = 0
    wins: int = 0


class Rivalry(Struct, frozen=True):
    """How often one person has finished ahead of another, behind them, and level."""

    name: str
    ahead: int = 0
    behind: int = 0
    level: int = 0


class Finish(Struct, frozen=True, array_like=True):
    """How one game ended for one person."""

    format: int
    user: UserId
    table: TableId
    game: str
    won: bool
    at: float
    # From 0 for the first, of so many seats. Format 2 kept neither.
    place: int | None = None
    seats: int | None = None


def places_of(table: AnyTable) -> dict[UserId, int]:
    """Of the people whose result counts. Whoever left the game comes last."""
    result = game_named(table.game).result(table.state)
    assert result is not None
    return {
        seat.user: len(table.seats) if seat.presence is Presence.LEFT else result.places[number]
        for number, seat in enumerate(table.seats)
        if seat.user is not None and seat.ranked
    }


def after_game(table: AnyTable, before: Mapping[UserId, Standing]) -> dict[UserId, Standing]:
    """People are rated against each other alone."""
    result = game_named(table.game).result(table.state)
    assert result is not None
    model = PlackettLuce()
    users, won, old = [], [], []
    for number, seat in enumerate(table.seats):
        if seat.user is not None and seat.ranked:
            stayed = seat.presence is not Presence.LEFT
            known = before.get(seat.user) or Standing(seat.name, model.mu, model.sigma)
            users.append(seat.user)
            won.append(stayed and number in result.winners)
            old.append(Standing(seat.name, known.mu, known.sigma, known.games, known.wins))
    teams = [[model.rating(standing.mu, standing.sigma)] for standing in old]
    if len(teams) > 1:
        teams = model.rate(teams, ranks=[float(place) for place in places_of(table).values()])
    return {
        user: Standing(known.name, skill.mu, skill.sigma, known.games + 1, known.wins + has_won)
        for user, known, (skill,), has_won in zip(users, old, teams, won, strict=True)
    }


def rating(standing: Standing) -> int:
    """The skill that a player almost surely has, on a scale where a newcomer stands at 1000."""
    return round(_BASE_RATING + _RATING_PER_SKILL * (standing.mu - 3 * standing.sigma))


def ranked(standings: Mapping[UserId, Standing]) -> list[tuple[UserId, Standing]]:
    return sorted(standings.items(), key=lambda entry: (-rating(entry[1]), -entry[1].wins))
