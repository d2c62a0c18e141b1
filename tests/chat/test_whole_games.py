"""Whole games through the chat, by buttons alone."""

import pytest

from tests.support.players import buttons_for, newest_with
from tests.support.stage import readable
from tgbot.games import GAMES
from tgbot.reception import intents

TABLES = [
    (name, size) for name, game in GAMES.items() for size in (game.players[0], game.players[-1])
]
LOGS = ("log", "logs")
LASTING = ("progress", "prefs:", "standings:", "chats:")


@pytest.mark.parametrize("language", ["fa", "ru", "en"])
@pytest.mark.parametrize(("game", "size"), TABLES)
async def test_a_group_plays_from_the_greeting_to_the_result(stage, game, size, language):
    party = await stage.party(size)
    opener = party.people[0]
    await party.press(opener, intents.SetLanguage, code=language)
    await party.press(opener, intents.Show, menu="games")
    await party.press(opener, intents.Open, game=game)
    for person in party.people[1:]:
        await party.press(person, intents.Join)
    await party.press(opener, intents.Begin)

    result = await party.play()

    assert all(person.first_name in result.text for person in party.people)
    assert "🔁" in buttons_for(result, intents.Rematch)[0].text
    assert party.chat.messages[-1].photo.startswith(b"\x89PNG")
    assert newest_with(party.chat, intents.Play) is None
    assert not any(party.hand(person).buttons for person in party.people)
    assert [call for call in stage.telegram.calls if call.error] == []


@pytest.mark.parametrize("game", GAMES)
async def test_two_friends_play_with_computers_and_only_the_log_stays(stage, game):
    party = await stage.party(2)
    await party.begin(game, computers=2)
    table_id = party.table_id

    await party.play()
    await stage.until(lambda: f"table:{table_id}" not in stage.stored_keys)

    kinds = {key.partition(":")[0] for key in stage.stored_keys}
    assert kinds <= {
        *("alias", "finished", "load", "workers", "progress", "history", "week", "upkeep"),
        "prefs",
        "standings",
        "chats",
        "reachable",
        "seen",
        "budget",
        "pulse",
        "clock",
        "ended",
        *LOGS,
    }
    lasting = {key for key in stage.stored_keys if stage.redis.ttl(stage.prefix + key) == -1}
    assert all(key.startswith(LASTING) for key in lasting)


@pytest.mark.parametrize("game", GAMES)
async def test_buttons_sent_before_a_restart_go_on_working(stage, game):
    party = await stage.party(3, "fa")
    await party.begin(game)
    await party.play(turns=1)
    before, board = party.table.moves, party.board

    await stage.start()
    assert party.board is board
    await party.play(turns=1)

    assert party.table.moves == before + 1
    assert await party.play()


@pytest.mark.parametrize("language", ["fa", "ru"])
@pytest.mark.parametrize("game", GAMES)
async def test_solo_play_has_the_same_screens_and_no_clock(stage, game, language):
    solo = await stage.solo(language)
    person = solo.people[0]
    await solo.say(person, "/play")
    await solo.press(person, intents.Open, game=game)
    await solo.press(person, intents.Begin)
    await stage.until(lambda: GAMES[game].awaited(solo.table.state) == 0)
    moves = solo.table.moves

    await stage.skip(3 * 3600)

    assert solo.table.moves == moves
    assert person.first_name in readable((await solo.play()).text)
