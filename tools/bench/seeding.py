"""Games in progress, made by the bot's own rules and put straight into its store."""

from functools import cache
from random import Random

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.games.society import rules
from tgbot.games.society.model import Bid, Move, Pass, PaySuggested, State
from tgbot.store.records import AnyTable, Options, Place, Seat, Table
from tgbot.store.store import Store
from tgbot.store.tables import Rejected
from tgbot.tables import lobby, play
from tgbot.tables.keeper import deliveries_owed, new_table_id
from tgbot.tables.progress import stamp_of
from tools.bench.plan import TURN_SECONDS
from tools.bench.players import Party, choose_bid

_DIFFERENT_GAMES = 199
_ACTIONS_REMEMBERED = 64
# Its multiples spread evenly, so any run of tables holds every stage of a game in due measure.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


async def introduce(store: Store, party: Party) -> None:
    """Store what adding the bot and pressing Start would."""
    await store.chats.meet(party.chat.id, party.language)
    for person in party.people:
        await store.chats.set_reachable(person.id, True)


async def seat_in_mid_game(store: Store, party: Party, number: int) -> None:
    """The board and hands are left owed, so the bot itself delivers them."""
    stages = _playthrough(number % _DIFFERENT_GAMES)
    stage = stages[int(number * _GOLDEN_RATIO % 1 * len(stages))]
    now = store.clock()
    table = replace(
        stage,
        id=new_table_id(),
        place=Place(party.chat.id),
        language=party.language,
        title=party.chat.title,
        seats=tuple(
            replace(seat, user=person.id, name=person.name)
            for seat, person in zip(stage.seats, party.people, strict=True)
        ),
        touched=now,
    )
    owed = deliveries_owed(None, table)
    stored = await store.tables.commit(table, None, now + TURN_SECONDS / 3, owed, lease_seconds=0)
    if isinstance(stored, Rejected):
        raise RuntimeError(f"the store refused a table: {stored}")


@cache
def _playthrough(seed: int) -> list[AnyTable]:
    """A table as it stands before each move of one game, with its announcements made."""
    chance = Random(seed)
    opened: AnyTable = Table(
        id="",
        game="society",
        place=Place(-1),
        language="",
        options=Options(TURN_SECONDS),
        seats=tuple(Seat(user=seat + 1) for seat in range(4)),
    )
    stages: list[AnyTable] = []
    table = lobby.begin(opened, 1, seed, 0)
    while True:
        assert not isinstance(table, Refusal)
        if table.ending:
            return stages
        applied = (*table.applied, chance.getrandbits(48))[-_ACTIONS_REMEMBERED:]
        table = replace(table, outbox=(), applied=applied)
        stages.append(table)
        assert table.state is not None
        move = _choose(table.state, chance)
        table = play.move(table, table.state.turn + 1, stamp_of(table), move, 0)


def _choose(state: State, chance: Random) -> Move:
    assert state.turn is not None
    if state.paying:
        return PaySuggested()
    bid = choose_bid(rules.price(state) + 1, sum(state.hands[state.turn]), chance)
    return Bid(bid) if bid else Pass()
