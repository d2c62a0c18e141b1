"""Made-up people fill a game night, and play it to its end."""

import pytest

from tests.support.players import newest_with
from tgbot.playground import extras
from tgbot.playground.room import AddBot, AddExtras, AddPerson, Room, Say
from tgbot.reception import intents
from tgbot.tables.competitions.nights.model import INTERVAL


@pytest.mark.parametrize(
    ("game", "language", "name"), [("society", "fa", "مهمان"), ("digits", "ru", "Гость")]
)
async def test_they_join_and_play_to_the_podium(stage, monkeypatch, game, language, name):
    monkeypatch.setattr(extras, "_SECONDS_TO_DECIDE", 0.01)
    await stage.start()
    room, telegram = Room(stage.telegram), stage.telegram
    me = (await room.do(AddPerson("Ann", language)))["person"]
    for action in (AddBot(me), Say(me, "group", f"/night {game}"), AddExtras(name, language)):
        await room.do(action)
        await stage.settle()
    await stage.until(
        lambda: all(telegram.private_chat(e).messages[1:] for e in room.group.members[1:])
    )
    await stage.skip(10)
    sign_up = newest_with(room.group, intents.BeginNight)
    night = intents.read_button(sign_up.buttons[-1][0].data).night
    for intent in (intents.SetNight(night, "rounds", "", 1), intents.BeginNight(night)):
        await telegram.press(room.person(me), sign_up, intents.button_data(intent)).answered()

    await stage.until(lambda: sum(each.text.count("🏆") >= 3 for each in room.group.messages), 60)
    await stage.pass_time(INTERVAL)
    await stage.until(lambda: any(each.photo for each in room.group.messages), 60)
    await room.close()
    assert f"{name} " in room.group.messages[-2].text
