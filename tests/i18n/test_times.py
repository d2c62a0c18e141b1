"""Days and times as people type them."""

from datetime import datetime
from random import Random

import pytest

from tgbot.screens.nights.typed import read_night

# A Tuesday, and 15 Dey 1405.
NOW = datetime(2027, 1, 5, 14, 10)


def read(text):
    return read_night(text, "UTC", lambda _: NOW)


def moments(text):
    return [f"{each:%m-%d %H:%M}" for each in read(text).when.moments]


READINGS = {
    "01-07 20:00": [
        *("thursday 20:00", "Thu 8pm", "on Thursday at 8 p.m.", "20:00 thursday", "thu 2000"),
        *(
            "чт 20.00",
            "в четверг в 8 вечера",
            "Четверг, 20:00",
            "чт 20-00",
            "в четверг в восемь вечера",
        ),
        *("پنجشنبه ۸ شب", "پنج شنبه ساعت ۲۰", "پنج‌شنبه ۲۰:۰۰", "۵شنبه ٨ شب", "پنجشنبه هشت شب"),
        *("7 января 20:00", "۱۷ دی ساعت ۲۰", "2027-01-07 20:00", "jan 7 8pm", "07.01 20:00"),
        *("۱۴۰۵/۱۰/۱۷ ۲۰:۰۰", "послезавтра в 20", "پس‌فردا ۸ شب"),
    ],
    "01-07 20:30": [
        "پنجشنبه ۸ و نیم شب",
        "thursday half past 8 pm",
        "чт 20 30",
        "پنجشنبه ۸/۳۰ شب",
        "в четверг в полдевятого вечера",
        "чт в пол девятого вечера",
    ],
    "01-08 20:45": ["جمعه یه ربع به ۹ شب", "в пятницу без четверти девять вечера"],
    "01-06 21:00": ["فرداشب ۹", "فردا شب ساعت ۹"],
    "01-05 15:10": ["یه ساعت دیگه", "через час", "in an hour"],
    "01-06 01:00": ["в час ночи"],
    "01-05 21:00": ["21:00", "tonight at 9", "сегодня в 21", "امشب ساعت ۹", "today 9", "вт 21"],
    "01-12 14:00": ["tuesday 14:00", "سه‌شنبه ۲ بعد از ظهر"],
    "01-06 12:00": ["tomorrow noon", "завтра в полдень", "فردا ظهر"],
    "01-05 14:20": ["in 10 minutes", "через 10 минут", "۱۰ دقیقه دیگر"],
    "01-05 14:40": ["in half an hour", "через полчаса", "نیم ساعت دیگه"],
    "01-09 00:00": ["friday midnight", "جمعه ۱۲ شب"],
}


@pytest.mark.parametrize("meant", READINGS)
def test_each_way_of_writing_a_time_is_read(meant):
    found = {text: read(text) and moments(text) for text in READINGS[meant]}
    assert found == {text: [meant] for text in found}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("thursday 8", ["01-07 08:00", "01-07 20:00"]),
        ("next thursday 20:00", ["01-07 20:00", "01-14 20:00"]),
        ("شب جمعه ساعت ۲۱", ["01-07 21:00", "01-08 21:00"]),
        ("friday 7 jan 20:00", ["01-07 20:00", "01-08 20:00"]),
    ],
)
def test_what_is_ambiguous_has_every_reading(text, meant):
    assert moments(text) == meant


@pytest.mark.parametrize(
    "text", ["thursday 25:00", "чт 20:61", "31 февраля 20:00", "soonish", "thu fri 20", "8" * 200]
)
def test_what_is_no_time_is_not_guessed_at(text):
    assert read(text) is None


@pytest.mark.parametrize("text", ["every thursday 20:00", "по четвергам в 20", "هر پنجشنبه ۸ شب"])
def test_it_may_be_weekly(text):
    assert (moments(text), read(text).when.weekly) == (["01-07 20:00"], True)


@pytest.mark.parametrize(
    ("text", "game", "zone"),
    [
        ("digits чт 20:00 мск", "digits", "Europe/Moscow"),
        ("чт 20:00 по Берлину", "", "Europe/Berlin"),
        ("чт 20:00 по Самаре", "", "Europe/Samara"),
        ("чт 20:00 UTC+5", "", "Etc/GMT-5"),
        ("чт 20:00 мск+2", "", "Etc/GMT-5"),
        ("thu 20:00 UTC +05:00", "", "Etc/GMT-5"),
        ("thu 20:00 UTC+0", "", "UTC"),
        ("thu 20:00 gmt-3", "", "Etc/GMT+3"),
        ("thu 20:00 GMT+۳:۳۰", "", "Asia/Tehran"),
        ("1111-9999 پنجشنبه ۲۰ به وقت تهران", "digits", "Asia/Tehran"),
        ("پنجشنبه ۸ شب به وقت ایران", "", "Asia/Tehran"),
        ("High Society thu 8pm New York", "society", "America/New_York"),
    ],
)
def test_a_game_and_a_city_may_be_named_too(text, game, zone):
    assert (*read(text)[:2], moments(text)) == (game, zone, ["01-07 20:00"])


def test_no_jumble_of_words_breaks_it():
    chance = Random(1)
    words = [word for texts in READINGS.values() for text in texts for word in text.split()]
    words += ["0", "24", "9999", "0001-01-01", "9999-12-31", "²", "99.99", ":", "1/1", "🙂"]
    readings = [read(" ".join(chance.sample(words, chance.randint(1, 4)))) for _ in range(1500)]
    assert 200 < sum(map(bool, readings)) < 1300
