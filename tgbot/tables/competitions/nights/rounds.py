"""A night that is under way: opening each round, and taking in its results."""

from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import blake2b
from random import Random

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.tables.competitions.closing import closed, posted_anew
from tgbot.tables.competitions.model import Closing, Competition
from tgbot.tables.competitions.nights import scoring, seating
from tgbot.tables.competitions.nights.model import (
    FINALISTS,
    INTERVAL,
    Fate,
    Heat,
    HeatResult,
    Night,
    Round,
)
from tgbot.tables.ids import NOBODY, TableId, UserId
from tgbot.tables.model import AnyTable, Ending

# Each look at the tables may cost the group a write.
_BETWEEN_LOOKS = 100
_FEWEST_TO_GO_ON = 2


def drawn(competition: Competition, purpose: str) -> bytes:
    """The same each time, so that a step can be repeated. It does not betray the seed."""
    return blake2b(f"{competition.seed} {competition.id} {purpose}".encode()).digest()


def drawn_id(competition: Competition, purpose: str) -> TableId:
    return TableId("N" + urlsafe_b64encode(drawn(competition, purpose))[:7].decode())


def present(competition: Competition) -> list[UserId]:
    return [each.user for each in competition.entrants if not each.resting]


def can_go_on(competition: Competition) -> bool:
    return len(present(competition)) >= _FEWEST_TO_GO_ON


def finalists(competition: Competition) -> list[UserId]:
    in_order = (each.entrant for each in scoring.standings(competition))
    return [each.user for each in in_order if not each.resting][:FINALISTS]


def tables_needed(competition: Competition) -> int:
    """At once, now or in a round to come."""
    night = competition.night
    if competition.closing or not night.rounds:
        return 0
    fewest_seats = game_named(night.game).players[0]
    coming = seating.table_sizes(len(present(competition)), fewest_seats)
    now = night.playing.heats if night.playing else ()
    return max(len(now), len(coming) if night.has_rounds_left else 1)


def ended(competition: Competition, fate: Fate, closing: Closing) -> Competition:
    return closed(competition.with_night(fate=fate), closing)


def next_round(competition: Competition, now: float) -> Competition:
    """It is unsettled until its tables have been opened."""
    night, number = competition.night, len(competition.night.rounds) + 1
    if not can_go_on(competition):
        return ended(competition, Fate.PLAYED, Closing(now))
    earlier = [heat for each in night.rounds for heat in each.heats]
    fewest_seats, chance = (
        game_named(night.game).players[0],
        Random(drawn(competition, f"{number}")),
    )
    if night.has_rounds_left:
        tables = seating.seated(present(competition), fewest_seats, earlier, chance)
    else:
        tables = [chance.sample(best := finalists(competition), len(best))]
    heats = []
    for at, people in enumerate(tables):
        players = (*people, *[NOBODY] * (fewest_seats - len(people)))
        table = drawn_id(competition, f"table {number} {at}")
        heats.append(Heat(table, players, seating.leader_of(players, earlier)))
    is_final = not night.has_rounds_left
    round_ = Round(tuple(heats), now, is_final, on_board=is_final)
    competition = competition.with_night(
        rounds=(*night.rounds, round_), next_at=now + _BETWEEN_LOOKS, is_held_up=False
    )
    # The final's board is to be the last thing in the group.
    return replace(competition if is_final else posted_anew(competition), settled=False)


def result_of(table: AnyTable) -> HeatResult | None:
    """None while it goes on, or has only been stopped with its night, which may be undone."""
    if table.ending in (None, Ending.CUT_SHORT):
        return None
    absent = tuple(at for at, seat in enumerate(table.seats) if seat.user and not seat.playing)
    if (result := game_named(table.game).result(table.state)) is None:
        return HeatResult(absent=absent)
    return HeatResult(result.places, result.winners, absent)


def with_results(
    competition: Competition, results: Mapping[TableId, HeatResult], now: float
) -> Competition:
    """Only a table's first result counts."""
    night = competition.night
    if (round_ := night.playing) is None:
        return competition
    heats = tuple(replace(e, result=e.result or results.get(e.table)) for e in round_.heats)
    fresh = (each for each in heats if each not in round_.heats)
    absent = {each.players[seat] for each in fresh if each.result for seat in each.result.absent}
    entrants = tuple(
        replace(each, resting=True)
        if each.user in absent and each.asked_in < len(night.rounds)
        else each
        for each in competition.entrants
    )
    competition = with_round(replace(competition, entrants=entrants), heats=heats)
    return finish_round(competition, now)


def finish_round(competition: Competition, now: float) -> Competition:
    """If it has all its results."""
    round_ = competition.night.playing
    if competition.closing or not round_ or not all(each.result for each in round_.heats):
        return competition
    competition = with_round(competition, ended=now).with_night(next_at=now + INTERVAL)
    return ended(competition, Fate.PLAYED, Closing(now)) if round_.is_final else competition


def looked_in(competition: Competition, pages: Mapping[TableId, int], now: float) -> Competition:
    night = competition.night
    if (round_ := night.playing) is None:
        return competition
    heats = tuple(replace(each, page=pages.get(each.table, each.page)) for each in round_.heats)
    limit, next_at = night.time_is_up_at(round_), now + _BETWEEN_LOOKS
    competition = with_round(competition, heats=heats, hurried=now >= limit)
    return competition.with_night(next_at=next_at if now >= limit else min(next_at, limit))


def with_round(competition: Competition, **changes: object) -> Competition:
    *earlier, last = competition.night.rounds
    return competition.with_night(rounds=(*earlier, replace(last, **changes)))


def without(night: Night, user: UserId) -> tuple[Round, ...]:
    """The others' places and points stay as they are."""

    def erased(heat: Heat) -> Heat:
        return replace(heat, players=tuple(NOBODY if e == user else e for e in heat.players))

    return tuple(replace(each, heats=tuple(map(erased, each.heats))) for each in night.rounds)
