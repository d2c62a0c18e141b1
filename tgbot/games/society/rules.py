"""How a game of High Society goes from one state to the next."""

from collections.abc import Collection
from random import Random

from msgspec.structs import replace

from tgbot.games.interface import Fault, Refusal, Step, with_item
from tgbot.games.society.model import (
    EQUAL_HANDS,
    HAND_SIZE,
    LUXURY_POINTS,
    PASS_AHEAD,
    SHORT_GAME,
    SHORT_GAME_LOTS,
    AlwaysPay,
    Bid,
    Call,
    Cards,
    Limit,
    Move,
    NextWay,
    Pass,
    Pay,
    PayShown,
    PaySuggested,
    Sale,
    SocietyFault,
    State,
    Withdraw,
    money_decks,
)
from tgbot.games.society.payments import next_bid, ways_to_pay, without

Outcome = Step[State, Sale] | Refusal
_Paying = Pay | PaySuggested | NextWay | PayShown


def start(players: int, leader: int, seed: int, rules: Collection[str] = ()) -> State:
    chance = Random(seed)
    equal_hands = EQUAL_HANDS in rules
    money = list(money_decks(players))
    lots = list(range(len(LUXURY_POINTS)))
    chance.shuffle(money)
    chance.shuffle(lots)
    cuts = [0 if equal_hands else seat * HAND_SIZE for seat in range(players)]
    return State(
        banker=leader,
        equal_hands=equal_hands,
        lots=tuple(lots[:SHORT_GAME_LOTS] if SHORT_GAME in rules else lots),
        hands=tuple(tuple(sorted(money[cut : cut + HAND_SIZE], reverse=True)) for cut in cuts),
        turn=leader,
    )


def highest(state: State) -> Call | None:
    return next((call for call in reversed(state.calls) if call.amount is not None), None)


def price(state: State) -> int:
    call = highest(state)
    return (call and call.amount) or 0


def payments(state: State, seat: int) -> tuple[Cards, ...]:
    """The ways in which a seat may pay now: none unless it is the buyer."""
    if state.paying and state.turn == seat:
        return ways_to_pay(state.hands[seat], price(state))
    return ()


def legal_moves(state: State, seat: int) -> list[Move]:
    if state.turn != seat:
        return []
    if state.paying:
        return [Pay(cards) for cards in payments(state, seat)]
    return [Pass(), *map(Bid, range(price(state) + 1, sum(state.hands[seat]) + 1))]


def order_of(state: State, seat: int) -> int | None:
    return next((limit for owner, limit in state.orders if owner == seat), None)


def apply(state: State, seat: int, move: Move) -> Step[State, Sale] | Refusal:
    if state.turn is None:
        return Refusal(Fault.GAME_OVER)
    if isinstance(move, Limit | AlwaysPay | Withdraw):
        step = _order(state, seat, move)
    elif state.turn == seat:
        step = _in_turn(state, seat, move)
    elif move == Pass(ahead=True) and _is_bidding(state, seat):
        step = Step(_with_order(state, seat, PASS_AHEAD), draft=True)
    else:
        step = Refusal(Fault.NOT_YOUR_TURN)
    return step if isinstance(step, Refusal) else _with_orders_carried_out(step)


def _in_turn(state: State, seat: int, move: Bid | Pass | _Paying) -> Outcome:
    match move:
        case Bid() | Pass() if state.paying:
            return Refusal(SocietyFault.MUST_PAY)
        case Bid(amount) if amount <= price(state):
            return Refusal(SocietyFault.BID_TOO_LOW, (price(state) + 1,))
        case Bid(amount) if amount > sum(state.hands[seat]):
            return Refusal(SocietyFault.BEYOND_MONEY, (sum(state.hands[seat]),))
        case Bid(amount):
            return _speak(state, Call(seat, amount))
        case Pass():
            return _speak(state, Call(seat, None))
    return _pay(state, seat, move) if state.paying else Refusal(SocietyFault.NOTHING_TO_PAY)


def _pay(state: State, seat: int, move: _Paying) -> Outcome:
    ways = payments(state, seat)
    match move:
        case Pay(cards) if cards not in ways:
            return Refusal(SocietyFault.WRONG_PAYMENT)
        case Pay(cards):
            return _settle(state, seat, cards)
        case PaySuggested():
            return _settle(state, seat, ways[0])
        case NextWay():
            following = ((state.way_shown or 0) + 1) % len(ways)
            return Step(replace(state, way_shown=following), draft=True)
        case PayShown():
            if state.way_shown is None:
                return Refusal(SocietyFault.NO_WAY_SHOWN)
            return _settle(state, seat, ways[state.way_shown])


def _order(state: State, seat: int, move: Limit | AlwaysPay | Withdraw) -> Outcome:
    match move:
        case Limit() if not _is_bidding(state, seat):
            must_pay = state.paying and state.turn == seat
            return Refusal(SocietyFault.MUST_PAY if must_pay else Fault.NOT_YOUR_TURN)
        case Limit(amount) if amount < 1:
            return Refusal(SocietyFault.LIMIT_TOO_LOW, (price(state) + 1,))
        case Limit(amount) if min(amount, sum(state.hands[seat])) <= price(state):
            # It can raise no more. Given a moment sooner, it would have led to the same.
            state = _with_order(state, seat, PASS_AHEAD)
        case Limit(amount):
            state = _with_order(state, seat, min(amount, sum(state.hands[seat])))
        case AlwaysPay(on):
            others = set(state.always_paying) - {seat}
            state = replace(state, always_paying=tuple(sorted(others | {seat} if on else others)))
        case Withdraw() if order_of(state, seat) is not None:
            ordering = tuple(each for each in state.ordering if each != seat)
            state = replace(_with_order(state, seat, None), ordering=ordering)
        case Withdraw(only_order=False) if seat in state.always_paying:
            return _order(state, seat, AlwaysPay(False))
        case Withdraw():
            return Refusal(SocietyFault.NO_ORDER)
    return Step(state, draft=True)


def _is_bidding(state: State, seat: int) -> bool:
    has_passed = any(call.seat == seat and call.amount is None for call in state.calls)
    return any(state.hands[seat]) and not state.paying and not has_passed


def _with_order(state: State, seat: int, limit: int | None) -> State:
    others = tuple(order for order in state.orders if order[0] != seat)
    if limit is None:
        return replace(state, orders=others)
    ordering = tuple(sorted({*state.ordering, seat}))
    return replace(state, orders=(*others, (seat, limit)), ordering=ordering)


def _with_orders_carried_out(step: Step[State, Sale]) -> Step[State, Sale]:
    """Each makes an ordinary move when its turn comes. None outlives a sale."""
    while (seat := (state := step.state).turn) is not None and not step.events:
        if state.paying and seat in state.always_paying:
            step = _settle(state, seat, payments(state, seat)[0])
        elif not state.paying and (limit := order_of(state, seat)) is not None:
            step = _speak(state, Call(seat, next_bid(state.hands[seat], price(state), limit)))
        else:
            break
    return step


def time_out(state: State) -> Step[State, Sale]:
    assert state.turn is not None
    if state.paying:
        return _settle(state, state.turn, payments(state, state.turn)[0])
    return _with_orders_carried_out(_speak(state, Call(state.turn, None, timed_out=True)))


def _speak(state: State, call: Call) -> Step[State, Sale]:
    for said in state.calls:
        if said.seat == call.seat and said.amount is not None:
            call = replace(call, earlier=(*said.earlier, said.amount))
    calls = (*(said for said in state.calls if said.seat != call.seat), call)
    state = replace(state, calls=calls)
    if call.amount is None and state.orders:
        state = _with_order(state, call.seat, None)
    top = highest(state)
    silent = {said.seat for said in calls if said.amount is None or said is top}
    speaker = _first_with_money(state.hands, call.seat + 1, silent)
    if speaker is not None:
        return Step(replace(state, turn=speaker))
    if top is None:
        return _settle(state, None, ())
    ways = ways_to_pay(state.hands[top.seat], price(state))
    if len(ways) == 1:
        return _settle(state, top.seat, ways[0])
    return Step(replace(state, turn=top.seat, paying=True, orders=()))


def _settle(state: State, buyer: int | None, paid: Cards) -> Step[State, Sale]:
    number = len(state.sales) + 1
    sale = Sale(number, state.lots[number - 1], buyer, price(state), paid)
    hands = state.hands
    if buyer is not None:
        hands = with_item(hands, buyer, without(hands[buyer], paid))
    turn = _first_with_money(hands, state.banker) if number < len(state.lots) else None
    bids = {call.seat: call._most for call in state.calls}
    reached = (*state.reached, tuple(bids.get(seat, 0) for seat in range(len(hands))))
    state = replace(state, hands=hands, sales=(*state.sales, sale), reached=reached, turn=turn)
    state = replace(state, ordering=(), ordered=state.ordering)
    return Step(replace(state, calls=(), paying=False, orders=(), way_shown=None), (sale,))


def _first_with_money(
    hands: tuple[Cards, ...], first: int, skipped: Collection[int] = ()
) -> int | None:
    clockwise = ((first + step) % len(hands) for step in range(len(hands)))
    return next((seat for seat in clockwise if any(hands[seat]) and seat not in skipped), None)
