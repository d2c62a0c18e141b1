"""/review, /history and /top week."""

import pytest

from tests.support.players import buttons_for, newest_with
from tests.support.stage import readable, says
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.timing import DAY


@pytest.fixture
async def played(stage):
    party = await stage.party(2)
    await party.begin("digits")
    party.id = party.table_id
    party.result = await party.play()
    await stage.settle()
    return party


async def review_for(stage, party, person, text):
    chat = party.private(person)
    before = len(chat.messages)
    await party.whisper(person, text)
    await stage.until(lambda: any("🔍" in each.text for each in chat.messages[before:]), 100)
    return chat.messages[before:]


async def test_the_results_button_leads_each_player_to_their_own_review(stage, played):
    (url,) = [key.url for row in played.result.buttons for key in row if key.url]
    start = "/start " + url.partition("=")[2]
    first, second = [(await review_for(stage, played, each, start))[-1] for each in played.people]
    assert "Played: " in first.text
    assert first.text != second.text
    assert says((await played.whisper(played.admin, start))[-1], notices.ONLY_PLAYERS_REVIEW)


async def test_high_society_shows_every_opening_hand_and_a_picture(stage):
    party = await stage.party(3)
    await party.begin("society")
    hands, table = party.state.hands, party.table_id
    person, chat = party.people[0], party.private(party.people[0])
    await party.whisper(person, f"/start review{table}")
    await stage.until(lambda: says(chat.messages[-1], notices.NOT_PLAYED_OUT), 100)

    await party.play()
    await stage.settle()
    *_, picture, review = await review_for(stage, party, person, "/review")
    assert picture.photo
    for hand in hands:
        assert " ".join(map(str, hand)) in " ".join(readable(review.text).split())


async def test_whoever_left_is_not_told_that_they_won_or_lost(stage):
    party = await stage.party(3)
    await party.begin("digits")
    await party.say(party.people[0], "/leave")
    await party.play()
    review = (await review_for(stage, party, party.people[0], "/review"))[-1]
    assert readable(review.text).splitlines()[2].startswith("You left before the end")


async def test_in_a_group_both_lead_to_the_private_chat(played):
    for command in ("/review", "/history"):
        assert says((await played.say(played.people[0], command))[-1], notices.IN_PRIVATE)


async def test_history_and_the_week_end_when_they_should(stage, played):
    person = played.people[0]
    (week,) = await played.say(person, "/top week")
    assert readable(week.text).count("of 1") == 2

    await stage.skip(8 * DAY)
    (week,) = await played.say(person, "/top week")
    assert "of 1" not in week.text
    (history,) = await played.whisper(person, "/history")
    assert buttons_for(history, intents.Review, table=played.id)
    assert "8 days ago" in history.text

    await stage.skip(23 * DAY)
    assert says((await played.whisper(person, "/review"))[-1], notices.NOTHING_TO_REVIEW)


async def test_erasing_covers_the_history_the_week_and_the_review(stage, played):
    person, other = played.people
    await played.whisper(person, "/privacy")
    await stage.service.courier.tables.erase(person.id)

    assert says((await played.whisper(person, "/history"))[-1], notices.NOTHING_TO_REVIEW)
    (reply,) = await played.whisper(person, f"/start review{played.id}")
    assert says(reply, notices.ONLY_PLAYERS_REVIEW)
    week = await stage.service.courier.store.standings.week(played.chat.id)
    assert [each.user for each in week] == [other.id]
    await played.whisper(other, "/history")
    assert newest_with(played.private(other), intents.Review)


async def test_one_person_gets_one_review_at_a_time(stage, played):
    person = played.people[0]
    assert stage.service.reception.records.reviewer.admit(person.id)
    assert says((await played.whisper(person, "/review"))[-1], notices.REVIEW_UNDER_WAY)
