"""Numbers and words as people really type them."""

import pytest

from tgbot.i18n.language import language_of_app
from tgbot.i18n.reading import (
    Unreadable,
    is_pass,
    looks_numeric,
    read_cards,
    read_language,
    read_number,
)


@pytest.mark.parametrize(
    "typed", ["12", "۱۲", "١٢", "1۲", " 12", "12.", "\u200f12\u200e", "\u2067۱۲\u2069"]
)
def test_a_bid(typed):
    assert read_number(typed) == 12


@pytest.mark.parametrize(
    "typed", ["5278", "۵۲۷۸", "5 2 7 8", "5-2-7-8", "5,278", "۵٬۲۷۸", "5\u00a0278", "۵، ۲، ۷، ۸"]
)
def test_four_cards(typed):
    assert read_cards(typed) == 5278


@pytest.mark.parametrize("typed", ["1278", "10 2 7 8", "10-2-7-8", "10278", "۱۰ ۲ ۷ ۸"])
def test_a_ten_is_the_digit_one(typed):
    assert read_cards(typed) == 1278


@pytest.mark.parametrize("difference", [0, 7, 10, 101, 1010, 1039])
def test_a_difference_is_not_mistaken_for_cards(difference):
    assert read_cards(str(difference)) == difference


@pytest.mark.parametrize("read", [read_number, read_cards])
@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", Unreadable.MISSING),
        ("\u200f", Unreadable.MISSING),
        ("-3", Unreadable.NEGATIVE),
        ("−۳", Unreadable.NEGATIVE),
        ("2.5", Unreadable.NOT_WHOLE),
        ("1,5", Unreadable.NOT_WHOLE),
        ("۲٫۵", Unreadable.NOT_WHOLE),
        ("²", Unreadable.NOT_A_NUMBER),
        ("1_0", Unreadable.NOT_A_NUMBER),
        ("+5", Unreadable.NOT_A_NUMBER),
        ("1 2", Unreadable.NOT_A_NUMBER),
        ("twelve", Unreadable.NOT_A_NUMBER),
        ("9" * 20, Unreadable.TOO_LONG),
        pytest.param("9" * 4000, Unreadable.TOO_LONG, id="4000 digits"),
    ],
)
def test_what_is_no_number_has_its_reason(read, typed, reason):
    assert read(typed) is reason


def test_zero_and_cards_not_in_hand_are_left_for_the_rules_to_refuse():
    assert (read_number("0"), read_cards("5279")) == (0, 5279)


@pytest.mark.parametrize("typed", ["pass", "پاس", "пас", "Пас!", "\u200fپاس."])
def test_a_pass(typed):
    assert is_pass(typed)


@pytest.mark.parametrize("typed", ["", "passport", "не пас", "пас?", "I have 2 cats"])
def test_talk_is_no_move(typed):
    assert not is_pass(typed)
    assert not looks_numeric(typed)


@pytest.mark.parametrize("typed", ["12", "۵ ۲ ۷ ۸", "-3", "²", "2.5"])
def test_an_attempt_at_a_number_is_noticed(typed):
    assert looks_numeric(typed)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((typed, "fa") for typed in ("fa", "FA", "فارسی", "فارسي", "persian")),
        ("РУССКИЙ", "ru"),
        ("English", "en"),
        ("klingon", None),
        ("", None),
    ],
)
def test_a_language(typed, code):
    assert read_language(typed) == code


@pytest.mark.parametrize(
    ("app", "code"), [("ru-RU", "ru"), ("en", "fa"), ("de", "fa"), (None, "fa")]
)
def test_only_a_translated_app_language_beats_the_default(app, code):
    assert language_of_app(app, "fa") == code
