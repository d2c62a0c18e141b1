"""Games in progress, made by the bot's own rules and put straight into its store."""

from functools import cache
from random import Random

from msgspec.structs import replace

from tgbot.games.society import rules
from tgbot.games.society.model import Bid, Move, Pass, PaySuggested, State
from tgbot.hosting.runner import new_table_id
from tgbot.store.store import Store
from tgbot.store.tables import Commit, Rejected
from tgbot.tables import commands, lobby, play
from tgbot.tables.homes import InGroup
from tgbot.tables.log import opening_of
from tgbot.tables.model import AnyTable, Options, Seat, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.record import ACTIONS_REMEMBERED, MARK_BYTES, TableRecord
from tgbot.tables.venues import own_message, shared_messages
from tools.bench.plan import QUICK_TURN
from tools.bench.players import Party, choose_bid

_DIFFERENT_GAMES = 199
# Its multiples spread evenly, so any run of tables holds every stage of a game in due measure.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


async def introduce(store: Store, party: Party) -> None:
    """Store what adding the bot and pressing Start would."""
    await store.chats.meet(party.chat.id, party.language)
    for person in party.people:
        await store.chats.set_reachable(person.id, True)


async def seat_in_mid_game(store: Store, party: Party, number: int, turn_seconds: int) -> None:
    """The board and hands are left owed, so the bot itself delivers them."""
    stages = _playthrough(number % _DIFFERENT_GAMES)
    stage = stages[int(number * _GOLDEN_RATIO % 1 * len(stages))]
    now = store.clock()
    table = replace(
        stage,
        id=new_table_id(),
        home=InGroup(ChatPlace(party.chat.id), party.language, party.chat.title),
        seats=tuple(
            replace(seat, user=person.id, name=person.name)
            for seat, person in zip(stage.seats, party.people, strict=True)
        ),
        options=Options(turn_seconds),
        touched=now,
    )
    shown_in = (
        *shared_messages(table.home),
        *(
            replace(own_message(table.home, each.id, ChatPlace(each.id)), active=now)
            for each in party.people
        ),
    )
    applied = Random(number).randbytes(MARK_BYTES * min(table.moves, ACTIONS_REMEMBERED))
    record = TableRecord(table, shown_in, applied=applied)
    # Its log lacks the earlier moves, but is appended to like any other.
    commit = Commit(record, now + QUICK_TURN / 4, shown_in, opening_of(table, number))
    stored = await store.tables.commit(commit, None, lease_seconds=0)
    if isinstance(stored, Rejected):
        raise RuntimeError(f"the store refused a table: {stored}")


@cache
def _playthrough(seed: int) -> list[AnyTable]:
    """A table as it stands before each move of one game."""
    chance = Random(seed)
    seats = tuple(Seat(user=seat + 1) for seat in range(4))
    opened: AnyTable = Table(
        id="",
        game="society",
        home=InGroup(ChatPlace(-1)),
        options=Options(QUICK_TURN),
        seats=seats,
    )
    stages: list[AnyTable] = []
    decision = lobby.begin(opened, seed, 0)
    while not decision.table.ending:
        stages.append(table := decision.table)
        move = commands.Move(choose_move(table.state, chance))
        decision = play.move(table, table.state.turn, move, 0)
    return stages


def choose_move(state: State, chance: Random) -> Move:
    assert state.turn is not None
    if state.paying:
        return PaySuggested()
    bid = choose_bid(rules.price(state) + 1, sum(state.hands[state.turn]), chance)
    return Bid(bid) if bid else Pass()
