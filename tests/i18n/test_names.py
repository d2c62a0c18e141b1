"""Names are made safe to stand in a line, and can be told apart."""

from random import Random

import pytest

from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import words_in
from tgbot.playground.telegram import parse_html
from tgbot.screens.names import Named, labels
from tgbot.screens.scene import distinct_names, short_names


@pytest.mark.parametrize(
    ("name", "tidy"),
    [
        (" Ann\n\tLee ", "Ann Lee"),
        ("\u202eAnn\u2069\u200f", "Ann"),
        ("علی\u200cرضا", "علی\u200cرضا"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("a" + "\u0301" * 40, "a\u0301\u0301"),
        ("\u3164\u2800\u200c", ""),
        ("\u0301", ""),
        ("x" * 64, "x" * 9 + "…"),
    ],
)
def test_tidying(name, tidy):
    assert tidy_name(name, 10) == tidy


def test_namesakes_blanks_and_impostors_are_told_apart():
    names = ("Ann", "ann", "Ann 🍋", "", "🤖", "🤖Eagle", None)
    assert [name.replace("\u00a0", " ") for name in distinct_names(words_in("en"), names)] == [
        "Ann 🍎",
        "ann 🍒",
        "Ann 🍋",
        "Player 🍉",
        "Player 🍌",
        "Eagle 🍐",
        "Eagle",
    ]


@pytest.mark.parametrize(("language", "listed"), [("fa", "A، B و C"), ("ru", "A, B и C")])
def test_a_list(language, listed):
    assert words_in(language).listing("ABC").replace("\u200f", "") == listed


def test_short_names_are_still_told_apart():
    names = ("Dr Ann Orlov", "سید علی رضا", "Mohammad Reza Karimi", "Mohammad Reza Kazemi")
    short = (*names[:2], "Mohammad Re…\u00a0🍒", "Mohammad Re…\u00a0🍉")
    assert short_names(words_in("en"), names) == short


def test_a_long_name_keeps_the_end_that_tells_it_apart():
    names = ("محمدرضا حسینی\u200cنژاد", "محمدرضا حسینی\u200cپور")
    assert short_names(words_in("fa"), names) == ("محمدرضا…نژاد", "محمدرضا…پور")


@pytest.mark.parametrize("seed", range(20))
def test_labels_differ_hold_no_number_and_do_not_depend_on_the_order(seed):
    chance, words = Random(seed), words_in("ru")
    names = ("Анна", "Александра Иванова", "Александра Иванченко", "", "Анна 🍎")
    people = [Named(id_, chance.choice(names)) for id_ in chance.sample(range(10**9), 30)]
    shown = dict(zip(people, labels(words, people), strict=True))
    chance.shuffle(people)
    assert dict(zip(people, labels(words, people), strict=True)) == shown
    assert len(set(shown.values())) == len(people)
    assert not any(map(str.isdigit, "".join(shown.values())))


@pytest.mark.parametrize(
    "names",
    [
        ("سینا", "سينا"),
        ("کیان", "كيان"),
        ("علی\u200cرضا", "علی رضا"),
        ("Anna", "Аnnа"),
        ("ВЕРА", "BEPA"),
        ("Ilya", "llya"),
        ("Tom", "Torn"),
        ("Ann", "𝐀𝐧𝐧"),
    ],
)
def test_look_alikes_are_told_apart(names):
    assert distinct_names(words_in("en"), names) == (f"{names[0]}\u00a0🍎", f"{names[1]}\u00a0🍋")


@pytest.mark.parametrize("names", [("سینا", "مینا"), ("Аня", "Ася"), ("Anna", "Анна")])
def test_names_that_differ_are_left(names):
    assert distinct_names(words_in("en"), names) == names


@pytest.mark.parametrize("name", ["t.me/made_up", "example.com", "tg://resolve", "пример.рф"])
def test_a_name_is_no_link(name):
    assert [entity["type"] for entity in parse_html(name)[1]] == ["url"]
    assert parse_html(words_in("en").name(name))[1] == []
