"""High Society's cards, moves, state and views."""

from enum import StrEnum

from msgspec import Struct

MONEY_DECK = (*range(1, 16), *range(1, 16), *range(1, 7), 0, 0, 0, 0)
HAND_SIZE = 11
# A luxury is its index here.
LUXURY_POINTS = (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10)
SHORT_GAME_LOTS = 8

EQUAL_HANDS = "equal_hands"
SHORT_GAME = "short_game"

# Always sorted, highest first.
Cards = tuple[int, ...]


def money_decks(players: int) -> tuple[int, ...]:
    """The cards dealt from: one deck, or two when one is too few."""
    return MONEY_DECK * (1 if players * HAND_SIZE <= len(MONEY_DECK) else 2)


class Bid(Struct, frozen=True, array_like=True, tag="b"):
    amount: int


class Pass(
    Struct, frozen=True, array_like=True, omit_defaults=True, repr_omit_defaults=True, tag="x"
):
    """With `ahead` it may come out of turn, and then waits for it."""

    ahead: bool = False


class Pay(Struct, frozen=True, array_like=True, tag="p"):
    cards: Cards


class PaySuggested(Struct, frozen=True, array_like=True, tag="s"):
    """Names no cards, so it can stand on a button that everyone sees."""


class Limit(Struct, frozen=True, array_like=True, tag="l"):
    """Bid for me on this lot, at a cost of `amount` at most, and then pass."""

    amount: int


class AlwaysPay(Struct, frozen=True, array_like=True, tag="a"):
    """Pay the suggested way for the rest of the game, without being asked."""

    on: bool


class Withdraw(
    Struct, frozen=True, array_like=True, omit_defaults=True, repr_omit_defaults=True, tag="w"
):
    """Take back the order for this lot. Without `only_order`, failing that, `AlwaysPay`."""

    only_order: bool = False


class NextWay(Struct, frozen=True, array_like=True, tag="y"):
    """Look at another way to pay. With `PayShown`, a buyer chooses by buttons that all can see."""


class PayShown(Struct, frozen=True, array_like=True, tag="z"):
    """Pay in the way last looked at."""


Move = Bid | Pass | Pay | PaySuggested | Limit | AlwaysPay | Withdraw | NextWay | PayShown

# As an order, a limit that no bid is within.
PASS_AHEAD = 0


class SocietyFault(StrEnum):
    BID_TOO_LOW = "bid_too_low"  # numbers: the lowest bid allowed
    BEYOND_MONEY = "beyond_money"  # numbers: the bidder's money
    MUST_PAY = "must_pay"
    NOTHING_TO_PAY = "nothing_to_pay"
    WRONG_PAYMENT = "wrong_payment"
    LIMIT_TOO_LOW = "limit_too_low"  # numbers: the lowest limit allowed
    NO_ORDER = "no_order"
    NO_WAY_SHOWN = "no_way_shown"


class Call(Struct, frozen=True, array_like=True):
    """What a seat last said on this lot, after its earlier bids. An amount of None is a pass."""

    seat: int
    amount: int | None
    timed_out: bool = False
    earlier: tuple[int, ...] = ()

    @property
    def _most(self) -> int:
        """The seat's highest bid on this lot, even if it has passed since; else 0."""
        return self.amount or max(self.earlier, default=0)


class Sale(Struct, frozen=True, array_like=True):
    """A settled auction. With no buyer, the luxury was withdrawn."""

    number: int
    luxury: int
    buyer: int | None = None
    price: int = 0
    paid: Cards = ()


class State(Struct, frozen=True, omit_defaults=True):
    banker: int
    equal_hands: bool
    lots: tuple[int, ...]
    hands: tuple[Cards, ...]
    turn: int | None
    sales: tuple[Sale, ...] = ()
    # One call a seat, oldest first.
    calls: tuple[Call, ...] = ()
    paying: bool = False
    # Seats and their secret limits for this lot.
    orders: tuple[tuple[int, int], ...] = ()
    always_paying: tuple[int, ...] = ()
    # For each of the latest sales, the most that each seat bid.
    reached: tuple[tuple[int, ...], ...] = ()
    # Which of the ways to pay the buyer has last looked at.
    way_shown: int | None = None
    # The seats that have given an order on this lot, and those that did on the last.
    ordering: tuple[int, ...] = ()
    ordered: tuple[int, ...] = ()


class Hand(Struct, frozen=True):
    """A seat's secret. `ways` are the payments open to it now, the suggested one first."""

    cards: Cards
    price: int = 0
    ways: tuple[Cards, ...] = ()
    order: int | None = None
    always_pays: bool = False
    way_shown: int | None = None


class Player(Struct, frozen=True):
    """What everyone knows of a seat. `money` is None until the game ends."""

    luxuries: tuple[int, ...]
    points: int
    card_count: int
    broke: bool
    money: int | None


class View(Struct, frozen=True):
    banker: int
    equal_hands: bool
    lot_count: int
    number: int
    luxury: int | None
    turn: int | None
    paying: bool
    highest: Call | None
    calls: tuple[Call, ...]
    sales: tuple[Sale, ...]
    players: tuple[Player, ...]
    hand: Hand | None
    reached: tuple[tuple[int, ...], ...] = ()

    @property
    def price(self) -> int:
        """The bid to beat."""
        return (self.highest and self.highest.amount) or 0
