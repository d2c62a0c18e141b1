"""Change what one player hides, and everyone else must be shown the same."""

from random import Random

from msgspec.structs import replace

from tests.games.playing import every_setup, make, play
from tgbot.games.digits.model import Arrange, BackTo, Key, Place
from tgbot.games.interface import Refusal, with_item
from tgbot.games.society.model import MONEY_DECK, Bid


def shown_to_others(setup, state, owner):
    watchers = [None, *(seat for seat in range(setup.players) if seat != owner)]
    return [setup.game.view(state, seat) for seat in watchers]


def with_other_money(state, owner, chance):
    """As many cards, and money or none as before: the two things that the rules disclose."""
    hand = state.hands[owner]
    standing_bid = max([call.amount or 0 for call in state.calls if call.seat == owner], default=0)
    for _ in range(20):
        other = tuple(sorted(chance.sample(MONEY_DECK, len(hand)), reverse=True))
        if any(other) == any(hand) and sum(other) >= standing_bid:
            return replace(state, hands=with_item(state.hands, owner, other))
    return state


def must_pay(step, seat):
    buying = step.state.paying and step.state.turn == seat
    return buying or any(sale.buyer == seat for sale in step.events)


@every_setup("society")
def test_other_money_changes_nothing_that_others_see(setup):
    game, chance, compared = setup.game, Random(0), 0
    for state, mover, move, step in play(setup, 0):
        owner = chance.randrange(setup.players)
        twin = with_other_money(state, owner, chance)
        assert shown_to_others(setup, twin, owner) == shown_to_others(setup, state, owner)
        if mover != owner:
            assert game.legal_moves(twin, mover) == game.legal_moves(state, mover)
        unaffordable = isinstance(move, Bid) and move.amount > sum(twin.hands[mover])
        # The cards paid, whether there was a choice, and the money at the end are public.
        if twin == state or unaffordable or must_pay(step, owner) or step.state.turn is None:
            continue
        twin_step = make(game, twin, move)
        assert twin_step.events == step.events
        seen = shown_to_others(setup, step.state, owner)
        assert shown_to_others(setup, twin_step.state, owner) == seen
        compared += 1
    assert compared > 10


@every_setup("society")
def test_the_luxuries_to_come_are_hidden(setup):
    for state, seat, _, _ in play(setup, 1):
        seen = len(state.sales) + 1
        twin = replace(state, lots=state.lots[:seen] + state.lots[seen:][::-1])
        assert setup.game.view(twin, seat) == setup.game.view(state, seat)


@every_setup("digits")
def test_drafts_keyed_digits_and_the_seed_are_hidden(setup):
    game, drafts = setup.game, 0
    for state, mover, _, _ in play(setup, 0)[:12]:
        assert game.view(replace(state, seed=99), mover) == game.view(state, mover)
        for owner in range(setup.players):
            number = int("".join(str(card)[0] for card in state.hands[owner]))
            twin = state
            for move in (Place(2), Key(7), Arrange(number), BackTo(1)):
                step = game.apply(twin, owner, move)
                if not isinstance(step, Refusal) and step.draft:
                    twin, drafts = step.state, drafts + 1
                    assert shown_to_others(setup, twin, owner) == (
                        shown_to_others(setup, state, owner)
                    )
    assert drafts > 10
