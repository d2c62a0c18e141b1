"""A game that is registered in its two places, and nowhere else, gets all that the bot offers."""

import re

import pytest

from tests.extending import heaps_screens
from tests.extending.heaps import TALL, Heaps, HeapsFault
from tests.operations.helpers import ROOT
from tests.support.players import buttons_for, newest_with
from tests.support.stage import explains, readable
from tgbot.games import GAMES
from tgbot.reception import intents
from tgbot.screens.games import SCREENS
from tgbot.screens.games.extras import Extras


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(GAMES, "heaps", Heaps())
    monkeypatch.setitem(SCREENS, "heaps", heaps_screens)


async def play_on(stage, party):
    while not (result := newest_with(party.chat, intents.Rematch)):
        await stage.until(lambda: party.mover or newest_with(party.chat, intents.Rematch))
        if party.board:
            await party.press(party.mover, intents.Play, party.board)
    return result


async def test_a_group_plays_it_with_its_house_rule_and_typed_moves(stage):
    party = await stage.party(2)
    menu = [each["command"] for each in stage.telegram.profile.menu(party.admin, party.chat)]
    assert {"heaps", "take"} <= set(menu)
    await party.say(party.admin, "/settings")
    await party.press(party.admin, intents.SetRule, rule=TALL)
    await party.begin("heaps", computers=1)
    await stage.until(lambda: party.mover)
    assert party.table.options.rules == (TALL,)
    assert "You may take up to" in party.hand(party.mover).text

    (reply,) = await party.say(party.mover, "/take 1 99")
    assert explains(reply, HeapsFault.CANNOT_TAKE, 99, game="heaps")
    seat, heap = party.state.turn, party.state.heaps.index(max(party.state.heaps))
    await party.say(party.mover, f"/take {heap + 1} 2")
    assert party.table.seats[seat].last_move

    assert "takes the last" in (await play_on(stage, party)).text
    await stage.settle()
    assert party.chat.messages[-1].photo
    assert "Heaps" in (await party.say(party.admin, "/top"))[0].text


async def test_it_is_played_solo(stage):
    solo = await stage.solo()
    await solo.say(solo.admin, "/play")
    await solo.press(solo.admin, intents.Open, game="heaps")
    await solo.press(solo.admin, intents.Begin)
    assert "alone" in readable(solo.board.text)
    assert buttons_for(await play_on(stage, solo), intents.Rematch, game="heaps")


async def test_it_may_declare_commands_and_typed_forms_of_its_own(stage, monkeypatch):
    extras = Extras(
        commands={"pass": "Take one from the first heap"},
        read_command=lambda name, text, hand: heaps_screens.read("1 1", hand),
        is_attempt=lambda text: text == "one",
    )
    monkeypatch.setattr(heaps_screens, "EXTRAS", extras, raising=False)
    party = await stage.party(2)
    await party.begin("heaps")
    before = party.state.heaps[0]

    await party.say(party.mover, "/pass")
    assert party.state.heaps[0] == before - 1
    assert await party.say(party.mover, "one", reply_to=party.board)


def test_no_game_is_named_outside_its_two_places():
    named = re.compile(r"""["'/](society|digits|bid|pass)["' ]|High Society|four-digit""")
    own = (ROOT / "tgbot" / "games", ROOT / "tgbot" / "screens" / "games")
    sources = [each for each in (ROOT / "tgbot").rglob("*.py") if not set(own) & set(each.parents)]
    found = [source.name for source in sources if named.search(source.read_text())]
    assert sorted(found) == ["__init__.py", "cli.py"], "which say what the bot is for"
