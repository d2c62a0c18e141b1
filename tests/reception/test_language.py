"""The one rule for a person's language, and the choice that a newcomer is given."""

import pytest

from tests.chat.test_contests import contest_in
from tests.reception.tables import Seated, alone
from tests.support.pages import keys_of
from tests.support.players import buttons_for, link_in
from tgbot.reception import intents
from tgbot.reception.language import Speaker


@pytest.mark.parametrize(
    ("speaker", "group", "inviter", "language"),
    [
        (Speaker("en", "ru", "ru"), "ru", "ru", "en"),
        (Speaker(None, "ru", "ru"), "en", "ru", "en"),
        (Speaker(None, "ru-RU", "en"), None, "en", "ru"),
        (Speaker(None, "en", "en"), None, "ru", "ru"),
        (Speaker(None, "de", "ru"), None, None, "ru"),
        (Speaker(None, "en", None), None, None, "fa"),
    ],
    ids=["their choice", "the group's", "their app's", "the inviter's", "last played", "default"],
)
def test_the_first_that_is_known_counts(speaker, group, inviter, language):
    assert speaker.language("fa", group, inviter) == language


@pytest.fixture
async def party(stage, live):
    await stage.start({"language": "fa"})
    return await stage.party(2, "en")


async def test_a_newcomer_by_link_gets_the_hosts_language_and_a_choice(stage, party):
    await party.whisper(party.people[0], "/lang ru")
    at = await Seated.open(stage, party, "link")
    newcomer = alone(stage, stage.telegram.add_person("Newcomer", language_code="en"))

    (lobby,) = await newcomer.say(newcomer.admin, f"/start {at.link}")
    assert "Время на ход" in lobby.text

    await newcomer.press(newcomer.admin, intents.SetLanguage, code="en")
    assert "Time for a move" in lobby.text
    assert not buttons_for(lobby, intents.SetLanguage)
    assert not buttons_for(at.shown_to(at.opener), intents.SetLanguage)


async def test_a_pupil_gets_the_contests_language_and_keeps_it(stage, party):
    link = link_in(await contest_in(stage, party))
    pupil = alone(stage, stage.telegram.add_person("Pupil", language_code="en"))
    stage.telegram.join(pupil.admin, party.chat)
    (lesson,) = await pupil.say(pupil.admin, f"/start {link}")
    assert ("Deal 1 of 5" in lesson.text, "will see your name" in lesson.text) == (True, True)
    assert "Privacy" in (await pupil.say(pupil.admin, "/privacy"))[0].text


@pytest.mark.parametrize(
    "payload", ["", "daily", "practice", "hand", "notify", "tnonsense", "history", "review"]
)
async def test_the_first_screen_has_the_languages_however_one_came(stage, party, payload):
    newcomer = alone(stage, stage.telegram.add_person("Newcomer"))
    (first,) = await newcomer.say(newcomer.admin, f"/start {payload}")
    assert len(buttons_for(first, intents.SetLanguage)) == 3


@pytest.mark.parametrize("begun", [False, True])
async def test_so_has_a_first_hand(stage, begun):
    party = await stage.party(2, started=False)
    await (party.begin if begun else party.lobby)("digits")
    (first,) = await party.whisper(party.people[0], "/start hand")
    assert len(buttons_for(first, intents.SetLanguage)) == 3


async def test_a_page_speaks_the_groups_language_until_another_is_chosen_on_it(stage, live, party):
    at = await Seated.open(stage, party, "group")
    page = await live.open(stage.telegram.add_person("Гость", language_code="ru"), at.key())
    assert page.frame["language"] == "en"
    assert page.frame["offers_languages"]
    await page.press(keys_of(page.frame, intents.SetLanguage)[1])
    await page.until(lambda: page.frame["language"] == "ru")
