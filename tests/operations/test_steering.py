"""The operator's commands, beside a running bot."""

import json
import re

import pytest

from tests.operations.one_game import Game
from tests.support.players import buttons_for, move_buttons
from tests.support.stage import explains, readable, says
from tgbot.games.society.model import Bid
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    await party.auction()
    return party


async def test_stats_and_tables(stage, party, operate):
    other = await stage.solo()
    await other.lobby("digits")
    figures = json.loads(await operate("stats", "--json"))
    assert (figures["workers"], figures["live_tables"], figures["people_playing"]) == (1, 2, 4)
    assert figures["tables_by_state"] == {"playing": 1, "lobby": 1}
    rows = {row["id"]: row for row in json.loads(await operate("tables", "--json"))}
    assert (rows[party.table_id]["chat"], rows[other.table_id]["where"]) == (party.chat.id, "solo")
    assert [rows[each.table_id]["title"] for each in (party, other)] == ["Friends", "Anna"]
    assert re.search(rf"{party.chat.id} .* 'Friends'\n", await operate("tables"))


async def test_a_table_says_what_it_waits_for_and_shows_no_hand(stage, party, operate):
    for form in ([], ["--json"]):
        shown = await operate("table", party.table_id, *form)
        assert "It waits for 'Anna'" in shown
        assert "15, 14" not in shown
    assert "still being played" in await operate("replay", party.table_id, status=1)
    stage.telegram.mute_bot(party.chat)
    await stage.settle()
    assert "muted" in await operate("table", party.table_id)
    assert "No live table" in await operate("table", "-bcdefgh", "--json", status=1)


@pytest.mark.usefixtures("within_one_day")
async def test_closing_and_replaying(stage, party, operate):
    table_id = party.table_id
    await party.move(party.mover, Bid(3))
    await operate("close", table_id)
    assert says(party.last, "This game was stopped.")

    await party.begin("digits")
    table_id = party.table_id
    await party.play()
    await stage.until(lambda: party.table_id is None)
    replayed = await operate("replay", table_id)
    assert "'Борис'" in replayed
    assert "1111-9999: the result" in replayed.partition("\nfinished\n")[2]
    assert re.search(r"Борис: place \d\n", replayed)
    assert not re.search(r"\w\(|\w=", replayed)
    assert json.loads(await operate("stats", "--json"))["finished_today"] == {"digits": 1}


@pytest.mark.logs_errors
async def test_a_table_that_is_set_aside_is_listed_resumed_or_closed(stage, party, operate):
    table_id, key = party.table_id, party.key
    sound = stage.redis.hget(key, "record")
    for ending in ("resume", "close"):
        stage.redis.hset(key, "record", "{")
        await party.tap(party.mover, party.board, move_buttons(party.board, "b")[0])
        assert "set aside" in await operate("tables")
        assert "still cannot" in await operate("resume", table_id, status=1)
        if ending == "resume":
            stage.redis.hset(key, "record", sound)
        await operate(ending, table_id)
        assert "set aside" not in await operate("tables")
    assert f"closed:{table_id}" in stage.stored_keys


async def test_blocking_a_person_and_a_chat(stage, party, operate):
    nuisance, blocked = party.people[1], lambda: stage.service.courier.store.controls.blocked
    await operate("block", nuisance.id)
    await stage.until(blocked)
    assert party.table.seat_of(nuisance.id) is None
    assert await party.say(nuisance, "/help") == []
    assert says(await party.press(nuisance, intents.Glance), notices.BLOCKED, "en")

    await operate("block", party.chat.id)
    await stage.until(lambda: party.chat.id in blocked() and party.table is None)
    await stage.settle()
    assert await party.say(party.admin, "/help") == []
    await operate("unblock", party.chat.id)
    await stage.until(lambda: party.chat.id not in blocked())
    assert await party.say(party.admin, "/help")


async def test_draining_lets_games_go_on_and_opens_none(stage, party, operate):
    newcomer = await stage.solo()
    await operate("drain")
    for command in ("/digits", "/invite digits"):
        assert explains((await newcomer.say(newcomer.admin, command))[0], TableFault.DRAINING)
    await party.move(party.mover, Bid(1))
    assert party.table.moves == 1
    await operate("drain", "--off")
    assert buttons_for((await newcomer.say(newcomer.admin, "/digits"))[0], intents.Begin)


async def test_an_announcement_stays_text_and_goes_only_to_live_tables(stage, party, operate):
    idle, text = await stage.party(1), "<b>Back</b> at 9 & {no} later"
    await operate("announce", text)
    await stage.until(lambda: readable(party.last.text) == f"📣 {text}")
    assert "Back" not in idle.last.text
    await operate("announce", "x" * 1001, status=1)


async def test_they_reach_the_private_redis_of_a_running_bot(tgbot, telegram):
    await tgbot.serve()
    game = await Game.begin(telegram)
    (row,) = json.loads((await tgbot.finish("tables", "--json"))[1])
    assert (await tgbot.finish("close", row["id"]))[0] == 0
    await telegram.until(lambda: game.board is None)


async def test_a_full_token_turns_new_tables_away_and_reopens_by_itself(stage, party):
    await stage.start({"total_rate": 30})
    crowd = [stage.telegram.add_person("Newcomer") for _ in range(60)]
    for person in crowd:
        stage.telegram.say(person, party.private(person), "/digits")
    await stage.settle()
    answers = [party.hand(person) for person in crowd]
    refused = [each for each in answers if not buttons_for(each, intents.Begin)]
    assert 0 < len(refused) < 40
    assert all(explains(each, TableFault.BUSY) for each in refused)
    late = refused[0].chat.members[0]
    assert await party.whisper(late, "/help")

    await stage.skip(20)
    assert buttons_for((await party.whisper(late, "/digits"))[0], intents.Begin)


async def test_an_auction_with_computers_and_orders_replays_in_words(stage, operate):
    party = await stage.party(2)
    await party.begin("society", computers=2)
    table_id = party.table_id
    await party.whisper(party.people[1], "/limit 9")
    await party.play()
    replayed = await operate("replay", table_id)
    for words in ("Борис: limit 9", "Anna: pass", "Your money", "High Society: the result"):
        assert words in replayed
    assert not re.search(r"\w\(|\w=|<", replayed)
