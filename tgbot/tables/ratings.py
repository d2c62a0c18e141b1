"""How a result changes the standings."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct
from openskill.models import BradleyTerryFull

from tgbot.games import game_named
from tgbot.tables.ids import NOBODY, TableId, UserId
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
    user: UserId = NOBODY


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

    @property
    def walked_out(self) -> bool:
        return self.place is not None and self.place == self.seats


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
    # Plackett-Luce shares out a tie's gain, and can so rate the third above two winners.
    model = BradleyTerryFull()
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


def ranked(standings: Mapping[UserId, Standing]) -> dict[UserId, int]:
    """Each person's place from 0, the best first. Equal records share a place."""
    return _placed({user: (rating(each), each.wins) for user, each in standings.items()})


def ranked_by_wins(finishes: Sequence[Finish]) -> dict[UserId, int]:
    """The same, by wins and then by how few games they took. With no win, by how many."""
    games = Counter(each.user for each in finishes)
    wins = Counter(each.user for each in finishes if each.won)
    to_the_end = Counter(each.user for each in finishes if not each.walked_out)
    return _placed(
        {user: (wins[user], -games[user] if wins[user] else to_the_end[user]) for user in games}
    )


def _placed(merits: Mapping[UserId, tuple[int, int]]) -> dict[UserId, int]:
    first_with: dict[tuple[int, int], int] = {}
    return {
        user: first_with.setdefault(merits[user], place)
        for place, user in enumerate(sorted(merits, key=merits.__getitem__, reverse=True))
    }
