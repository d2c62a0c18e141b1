"""A third game, made by the manual's steps from public names alone. A move has two fields.

Take stones from one heap. Whoever takes the last stone of all wins. Each has a secret limit.
"""

from enum import StrEnum
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from tgbot.games.interface import Fault, Refusal, Result, Step, with_item

TALL = "tall_heaps"


class Take(Struct, frozen=True, array_like=True, tag="t"):
    heap: int
    stones: int


class HeapsFault(StrEnum):
    CANNOT_TAKE = "cannot_take"


class Emptied(Struct, frozen=True):
    heap: int
    seat: int


class State(Struct, frozen=True):
    heaps: tuple[int, ...]
    limits: tuple[int, ...]
    turn: int | None
    last: int | None = None


class Hand(Struct, frozen=True):
    limit: int


class View(Struct, frozen=True):
    heaps: tuple[int, ...]
    players: int
    turn: int | None
    last: int | None
    hand: Hand | None


class Heaps:
    name = "heaps"
    players = range(2, 4)
    house_rules = (TALL,)
    state_type = State
    event_type = Emptied
    move_types = (Take,)

    def start(self, players, leader, seed, rules=()):
        chance = Random(seed)
        heaps = tuple(chance.randint(3, 12 if TALL in rules else 7) for _ in range(3))
        return State(heaps, tuple(chance.randint(2, 4) for _ in range(players)), leader)

    def page(self, state):
        return 1 + state.heaps.count(0)

    def awaited(self, state):
        return state.turn

    def turn_length(self, state):
        return 1

    def legal_moves(self, state, seat):
        return _takes(state.heaps, state.limits[seat]) if state.turn == seat else []

    def apply(self, state, seat, move):
        if state.turn is None:
            return Refusal(Fault.GAME_OVER)
        if state.turn != seat:
            return Refusal(Fault.NOT_YOUR_TURN)
        if move not in self.legal_moves(state, seat):
            return Refusal(HeapsFault.CANNOT_TAKE, (move.stones,))
        heaps = with_item(state.heaps, move.heap, state.heaps[move.heap] - move.stones)
        turn = (seat + 1) % len(state.limits) if any(heaps) else None
        events = () if heaps[move.heap] else (Emptied(move.heap, seat),)
        return Step(replace(state, heaps=heaps, turn=turn, last=seat), events)

    def time_out(self, state):
        return self.apply(state, state.turn, self.legal_moves(state, state.turn)[0])

    def hand(self, state, seat):
        return Hand(state.limits[seat])

    def view(self, state, seat=None):
        hand = None if seat is None else self.hand(state, seat)
        return View(state.heaps, len(state.limits), state.turn, state.last, hand)

    def result(self, state):
        if state.turn is not None:
            return None
        return Result((state.last,), tuple(int(s != state.last) for s in range(len(state.limits))))

    def choose(self, view, level, chance):
        return chance.choice(_takes(view.heaps, view.hand.limit))


def _takes(heaps, limit):
    return [Take(at, n) for at, heap in enumerate(heaps) for n in range(1, min(heap, limit) + 1)]
