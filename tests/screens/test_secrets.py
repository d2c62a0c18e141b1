"""Changing what one player hides changes no screen that anyone else is shown."""

from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from tests.screens import tables
from tests.screens.gallery import screens_of
from tests.screens.tables import begun, course, lobby_of, moved
from tgbot.games.digits.arithmetic import number_of
from tgbot.games.digits.model import WORK_IT_OUT, Arrange, Key, Place
from tgbot.games.interface import with_item
from tgbot.i18n.language import LANGUAGES
from tgbot.tables.commands import Move
from tgbot.tables.progress import awaited
from tgbot.tables.view import hand_of


def changed_screens(before, after, language):
    pairs = zip(screens_of(before, language), screens_of(after, language), strict=True)
    return {old[0] for old, new in pairs if old != new}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("players", [3, 7])
def test_other_money_cards_change_only_their_owners_hand(language, players):
    chance = Random(players)
    for table in islice(course(lobby_of("society", tuple("ABCDEFG"), players)), 0, None, 4):
        seat = chance.choice([awaited(table) or 0, chance.randrange(players)])
        cards = table.state.hands[seat]
        # The rules disclose the number of cards, an empty purse, and all money at the end.
        if table.ending or not any(cards):
            continue
        richer = tuple(card + chance.randint(1, 3) for card in cards)
        state = replace(table.state, hands=with_item(table.state.hands, seat, richer))
        assert changed_screens(table, replace(table, state=state), language) == {f"hand {seat}"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_arranging_cards_changes_only_their_owners_hand(language):
    table = begun(lobby_of("digits", players=3))
    for seat in range(3):
        placed = tables.after(table, seat + 1, Move(Place(2)))
        assert changed_screens(table, placed, language) == {f"hand {seat}"}


def test_keying_an_answer_changes_only_its_owners_hand():
    table = begun(lobby_of("digits", players=3, rules=[WORK_IT_OUT]))
    seat = awaited(table)
    table = moved(table, Arrange(number_of(hand_of(table, seat).cards)))
    assert changed_screens(table, moved(table, Key(4)), "en") == {f"hand {seat}"}
