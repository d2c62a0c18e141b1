"""What the boards, hands and results say, in the worked examples of the rules."""

import pytest
from msgspec.structs import replace

from tests.screens.gallery import screens_of
from tests.screens.tables import begun, lobby_of, moved
from tests.screens.test_seen_order import seen, visible
from tgbot.games.digits.model import WORK_IT_OUT, Answer, Arrange
from tgbot.games.society.model import Bid, Pass
from tgbot.playground.telegram.text import parse_html

YACHT = 12
PEOPLE = ("Ann", "Bob", "Cy", "Di")


def lines_of(table, kind, language="en", shown=visible):
    text, _ = parse_html(dict(screens_of(table, language))[kind].text)
    return [" ".join(shown(line).split()) for line in text.split("\n")]


def with_state(table, **changes):
    return replace(table, state=replace(table.state, **changes))


def auction(*hands):
    table = begun(lobby_of("society", PEOPLE, len(hands)))
    return with_state(table, banker=0, turn=0, lots=(YACHT,), hands=hands)


def arithmetic(*rules):
    table = begun(lobby_of("digits", PEOPLE, 2, rules))
    return with_state(table, turn=0, centre=(4, 2, 3, 9), hands=((5, 8, 7, 2), (3, 8, 6, 10)))


def test_the_auction_board_has_a_line_a_player_and_ends_with_what_matters():
    table = moved(auction(*[(10, 5, 3)] * 4), Bid(3), Bid(5), Pass(), Bid(7), Pass(), Bid(8))
    assert [line for line in lines_of(table, "board") if line] == [
        "🎩 High Society",
        "⚠️ Keep some money: at the end the poorest is out.",
        "⭐ points · 💸 spent · 🏦 bids first",
        "Ann ⭐0 💸0 pass",
        "Bob ⭐0 💸0 🔨8",
        "Cy ⭐0 💸0 pass",
        "Di ⭐0 💸0 🔨7",
        "─── Lot 1 of 1 ───",
        "🛥️ Yacht · 8 points",
        "🔨 Highest bid: 8, Bob",
        "👉 Di, bid or pass?",
        "🤫 max: I bid for you, in secret",
        "⏱ 1 minute",
    ]


def test_a_hand_shows_its_total_and_what_it_can_pay_exactly():
    lines = lines_of(auction(*[(10, 2, 1, 0)] * 3), "hand 1")
    assert {"💵 10 2 1 0", "💰 Your money: 13", "You can pay exactly: 1–3, 10–13"} <= set(lines)


def test_an_overpayment_is_announced():
    table = moved(auction((10, 5, 4), (1,), (2,)), Bid(8), Pass(), Pass())
    assert lines_of(table, "Ended")[-3:] == [
        "🛥️ Yacht: Ann buys for 8",
        "🔨 Nobody else bids",
        "💵 Paid with 10, no change given",
    ]


@pytest.mark.parametrize(
    ("money", "first_call", "winner", "why"),
    [
        ((9, 5, 7), Bid(1), "🏆 Ann wins!", "Of the rest, the most points wins."),
        ((9, 5, 7), Pass(), "🏆 Ann wins!", "equal in points, so more money wins."),
        ((9, 5, 9), Pass(), "🏆 Ann and Cy share the win!", "equal in points and in money."),
        ((5, 5, 5), Pass(), "Nobody wins.", "All are equally poor, so all are out."),
    ],
)
def test_the_result_names_the_winner_and_then_the_rule_that_decided(money, first_call, winner, why):
    table = moved(auction(*((card, 1) for card in money)), first_call, Pass(), Pass())
    first, _, _, *reasons = lines_of(table, "Ended")[:5]
    assert first == winner
    assert why in " ".join(reasons)
    assert (reasons[0] == "❌ Bob has the least money, and is out.") == (winner != "Nobody wins.")


def test_the_number_board_shows_each_side_its_target_and_ends_with_the_movers():
    assert [line for line in lines_of(moved(arithmetic(), Arrange(5278)), "board") if line] == [
        "🔢 1111-9999",
        "Round 1 · in the centre: 4 2 3 9",
        "🎯 Ann: target 4239",
        "Ann: 5278 +1039 🏁1039",
        "🎯 Bob: target 9324",
        "Bob: 3 8 6 10 🏁0",
        "🏁 score · lowest wins · limit 7500",
        "👉 Bob, tap your cards in order",
        "🎯 Target: 9324",
        "⏱ 2 minutes",
    ]


def test_in_persian_the_centre_is_not_seen_as_the_other_sides_number():
    assert lines_of(arithmetic(), "board", "fa", seen)[1].startswith("۴ ۲ ۳ ۹ ")


def test_a_closer_number_is_mentioned_in_private_alone():
    table = moved(arithmetic(), Arrange(8752))
    assert "💡 Good try! 5278 would be even closer." in " ".join(lines_of(table, "hand 0"))
    assert "5278" not in " ".join(lines_of(table, "board"))


def test_the_coach_hints_at_the_column_and_then_works_it_out():
    table = moved(arithmetic(WORK_IT_OUT), Arrange(5278), Answer(1049))
    shown = lines_of(table, "hand 0")
    assert shown[-3] == "− 4 2 3 9"
    assert "1049" in " ".join(shown)
    assert "1039" not in " ".join(shown)
    assert lines_of(moved(table, Answer(1041)), "hand 0")[-7:] == [
        "1 0 3 9",
        "Ones: 18 − 9 = 9",
        "8 is too small, so it borrows and becomes 18.",
        "Tens: 6 − 3 = 3",
        "7 has lent 1, and is 6.",
        "Hundreds: 2 − 2 = 0",
        "Thousands: 5 − 4 = 1",
    ]
