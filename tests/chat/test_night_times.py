"""A night with a day and a time, and one that comes round every week."""

from datetime import datetime, timedelta

import pytest

from tests.chat.nights import Club
from tests.support.players import buttons_for, newest_with
from tests.support.stage import explains, readable, says
from tgbot.reception import intents
from tgbot.tables.competitions.nights.model import GRACE, NightFault
from tgbot.tables.timing import HOUR

REMINDER = "It is nearly time for the game night."


@pytest.fixture(autouse=True)
def a_tuesday(stage):
    stage.skew = stage.now() - datetime.fromisoformat("2027-03-23 10:00Z").timestamp()


async def skip_to(club, seconds_after_its_time=0):
    await club.stage.skip(club.night.starts_at + seconds_after_its_time - club.stage.calendar())
    await club.settle()


def reminders(club, person):
    return [each for each in club.party.private(person).messages if says(each, REMINDER)]


@pytest.mark.parametrize(
    ("language", "typed", "echo"),
    [
        ("en", "thursday 20:00 Berlin", "Thursday 25 March, 20:00 (Berlin)"),
        ("ru", "чт 20.00 UTC+5", "четверг 25 марта, 20:00 (UTC+5)"),
        ("ru", "чт 20.00 мск", "четверг 25 марта, 20:00 (Москва)"),
        ("fa", "پنجشنبه ۸ شب تهران", "پنجشنبه ۵ فروردین، ۲۰:۰۰ (تهران)"),
    ],
)
async def test_what_was_understood_is_echoed(stage, language, typed, echo):
    club = await Club.open(stage, 1, typed, language=language)
    assert echo in readable(club.sign_up.text)


async def test_it_asks_what_is_ambiguous_and_then_for_the_groups_time_zone(stage):
    club = await Club.open(stage, 1, "thursday 8")
    party, organiser = club.party, club.organiser
    assert club.night.starts is None
    await party.press(organiser, intents.TimeNight, minute=20 * 60)
    await party.press(organiser, intents.SetNight, name="Asia/Tehran")
    assert club.night.starts_at == datetime.fromisoformat("2027-03-25 16:30Z").timestamp()

    assert "cannot read" in (await party.say(organiser, "/night thursady 9"))[0].text
    (refusal,) = await party.say(organiser, "/night today 10:00 am")
    assert explains(refusal, NightFault.TIME_HAS_PASSED)
    await party.say(organiser, "/stop")
    await club.settle()
    await club.call("friday 21:00")
    assert (party.last, club.night.time_zone) == (club.sign_up, "Asia/Tehran")


async def test_it_begins_by_the_true_time_though_the_hosts_clock_was_set_meanwhile(stage):
    club = await Club.open(stage, 4, "thursday 20:00 Berlin")
    stage.skew -= 5 * HOUR
    await stage.skip(HOUR)
    await skip_to(club, -5)
    assert not club.night.rounds
    await skip_to(club, 1)
    assert all(map(club.table_of, club.people))


async def test_a_weekly_night_reminds_once_and_stops_when_nobody_comes_three_times(stage):
    club = await Club.open(stage, 4, "digits thursday 20:00 Berlin", rounds=1)
    party, (organiser, quiet, *_) = club.party, club.people
    await party.press(organiser, intents.SetNight, club.sign_up, setting="weekly")
    await skip_to(club, -HOUR + 1)
    await party.press(quiet, intents.SetReminders, reminders(club, quiet)[0])
    await skip_to(club, 1)
    await club.play_out()

    for week in range(1, 4):
        await stage.skip(30)
        club.follow_the_sign_up()
        # Berlin's clocks go forward in the first of these weeks.
        assert club.night.starts == datetime(2027, 3, 25, 20) + timedelta(weeks=week)
        await skip_to(club, -HOUR + 1)
        await stage.start()
        await skip_to(club, -60)
        assert [len(reminders(club, each)) for each in (organiser, quiet)] == [1 + week, 1]
        assert buttons_for(reminders(club, organiser)[-1], intents.JoinNight, night=club.id)
        await skip_to(club, GRACE + 1)

    await stage.skip(60)
    assert "weekly night stops" in party.last.text
    assert newest_with(party.chat, intents.ShowNight, in_place=False) is None


async def test_the_fourth_who_comes_a_little_late_begins_it(stage):
    club = await Club.open(stage, 4, "in 10 minutes", joined=3)
    await skip_to(club, 120)
    await club.join(club.people[3])
    await stage.until(lambda: club.night.rounds)
    await club.settle()
    assert all(map(club.table_of, club.people))


async def test_entrants_hear_in_private_of_each_change_of_plan(stage):
    club = await Club.open(stage, 3, "thursday 20:00 Berlin")
    party, (organiser, guest, _) = club.party, club.people
    await skip_to(club, -HOUR + 1)
    await party.say(organiser, "/night friday 19:00")
    assert "has changed" in party.hand(guest).text
    assert "Friday 26 March, 19:00" in readable(party.hand(guest).text)
    await skip_to(club, -HOUR + 1)
    assert len(reminders(club, guest)) == 2

    await party.say(organiser, "/stop")
    await club.settle()
    assert "is called off" in party.hand(guest).text
    await party.press(organiser, intents.UndoEnd)
    await club.settle()
    assert "on after all" in party.hand(guest).text

    await skip_to(club, 1)
    assert all("I wait 15" in readable(each.text) for each in (party.hand(guest), party.last))
    await skip_to(club, GRACE + 1)
    assert "called off" in party.hand(guest).text


async def test_one_that_is_set_for_later_is_begun_or_ended_only_knowingly(stage):
    club = await Club.open(stage, 4, "every thursday 20:00 Berlin")
    party, organiser = club.party, club.organiser
    await party.lobby("digits")
    await party.say(organiser, "/begin")
    assert party.table.state
    await club.press(organiser, intents.EndNight(club.id))
    assert "not come round next week" in party.last.text
    await club.begin()
    assert not club.night.rounds
    await party.press(organiser, intents.BeginNight, is_sure=True)
    assert club.night.rounds


@pytest.mark.parametrize(("language", "zone"), [("fa", "Asia/Tehran"), ("ru", "Europe/Moscow")])
async def test_until_a_zone_is_chosen_it_is_guessed_from_the_language(stage, language, zone):
    club = await Club.open(stage, 1, "21:00", language=language)
    assert club.night.time_zone == zone
    assert buttons_for(club.party.last, intents.SetNight, setting="zone")


async def test_one_that_is_put_off_stays_listed_for_its_entrants(stage):
    club = await Club.open(stage, 2, "thursday 20:00 Berlin")
    listed = f"{stage.prefix}contests:{club.people[1].id}"
    stage.redis.expire(listed, 1000)
    await club.party.say(club.organiser, "/night 15 april 20:00")
    assert stage.redis.ttl(listed) > 28 * 24 * HOUR


async def test_a_weekly_night_stops_when_the_bot_is_removed(stage):
    club = await Club.open(stage, 4, "every thursday 20:00 Berlin")
    stage.telegram.remove_bot(club.party.chat)
    await stage.settle()
    await club.settle()
    assert "is called off" in club.party.hand(club.organiser).text
    assert len(stage.redis.keys("*:contest:*")) == 1
