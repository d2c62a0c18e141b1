"""The review of a High Society game."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from tests.games.playing import Setup, play
from tests.games.society_table import GAME
from tgbot.games.reviews import Turn
from tgbot.games.society import hindsight
from tgbot.games.society.model import EQUAL_HANDS, SHORT_GAME, Bid, Pass, money_decks


@pytest.mark.parametrize("rules", [(), (EQUAL_HANDS,), (SHORT_GAME,)])
@pytest.mark.parametrize("players", [3, 4, 7])
def test_a_guess_looks_the_same_to_the_seat_and_comes_from_the_deck(players, rules):
    for state, seat, _, _ in play(Setup(GAME, players, rules), 2):
        if not state.paying:
            view = GAME.view(state, seat)
            guess = hindsight.guessed(view, Random(0))
            assert GAME.view(guess, seat) == view
            if EQUAL_HANDS in rules:
                assert guess.hands == state.hands
            else:
                assert Counter(sum(guess.hands, ())) <= Counter(money_decks(players))


def reviewed(state, move):
    return hindsight.review([state], [Turn(state, move)], 0).lessons


def test_a_blunder_is_found_whatever_the_hidden_cards_were():
    state = GAME.start(4, 0, 1)
    (lesson,) = reviewed(state, Bid(sum(state.hands[0]) - 5))
    assert lesson.better in (Pass(), Bid(min(filter(None, state.hands[0]))))
    assert lesson.gain > 2 * lesson.margin > 0

    hands = (state.hands[0], *state.hands[:0:-1])
    otherwise = replace(state, hands=hands, lots=(state.lots[0], *state.lots[:0:-1]))
    assert reviewed(otherwise, lesson.made) == (lesson,)


def test_nothing_is_said_of_a_sound_move():
    state = replace(GAME.start(4, 3, 1), lots=tuple(range(16)))
    assert reviewed(GAME.apply(state, 3, Bid(25)).state, Pass()) == ()
