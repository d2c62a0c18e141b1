"""What a move asks of Redis and of Telegram. Its speed is left to the benchmark."""

import asyncio
import gc
import weakref
from collections import Counter

import pytest

from tests.chat.test_by_link import Friends
from tests.games.playing import every_setup, play
from tests.support.players import move_buttons
from tgbot import caches
from tgbot.chat.delivery import dispatcher
from tgbot.games.society.model import Bid, Limit, Pass
from tgbot.reception import intents
from tgbot.store import budgets, jobs, tables, taps
from tgbot.store.keyspace import Keyspace
from tgbot.tables.timing import HOUR, MINUTE

NAMES = {
    tables._LOAD: "load",
    tables._COMMIT: "commit",
    budgets._SPEND: "spend",
    jobs._REPORT: "report",
    taps._LAST: "tap",
    taps._NOTE: "tap",
}


@pytest.fixture
def scripts(monkeypatch):
    counts, run = Counter(), Keyspace.run

    def counted(keys, script, *arguments, **options):
        if script in NAMES:
            counts[NAMES[script]] += 1
        return run(keys, script, *arguments, **options)

    monkeypatch.setattr(Keyspace, "run", counted)
    return counts


def methods_since(stage, count):
    return Counter(e.method for e in stage.telegram.calls[count:] if not e.method.startswith("get"))


@pytest.mark.parametrize("started", [True, False], ids=["with hands", "with no private chats"])
@pytest.mark.parametrize("seconds", [5 * MINUTE, 2 * HOUR, 0], ids=["quick", "slow", "no clock"])
async def test_a_bid_of_people_who_are_there_is_four_scripts_and_one_write(
    scripts, stage, seconds, started
):
    stage.tap_guard = 0.01
    await stage.start(default_turn=seconds, lifting_ends=0)
    party = await stage.party(3, started=started)
    await party.auction()
    # From the first move on, and even if someone has had nothing to do for a minute.
    for amount in range(1, 7):
        await stage.skip(20)
        scripts.clear()
        calls = len(stage.telegram.calls)
        await party.move(party.mover, Bid(amount))
        await stage.skip(0.1)
        assert scripts == {"load": 1, "commit": 1, "spend": 1, "report": 1}
        assert methods_since(stage, calls) == {"answerCallbackQuery": 1, "editMessageText": 1}


async def test_private_messages_are_drawn_from_what_the_commit_stored(scripts, stage):
    await stage.start(default_turn=500)
    friends = await Friends(stage, ["en"] * 3).invite()
    await friends.press(friends.host, intents.Begin)
    for person in friends.people:
        await friends.at(person).say(person, "/lang ru")
    table = friends.table
    mover = stage.telegram.people[table.seats[table.state.turn].user]
    scripts.clear()
    await friends.at(mover).move(mover, Pass())
    assert scripts == {"load": 1, "commit": 1, "spend": 3, "report": 3}
    assert all("Лот" in friends.at(each).board.text for each in friends.people)


async def test_a_delivery_that_waits_for_its_batch_is_made_before_the_bot_stops(stage, monkeypatch):
    await stage.start(default_turn=500)
    party = await stage.party(3)
    await party.auction()
    monkeypatch.setattr(dispatcher, "_BUSY_SECONDS", 600)
    monkeypatch.setattr(dispatcher, "_GATHERING_SECONDS", 0.5)
    board, calls = party.board, len(stage.telegram.calls)
    await stage.telegram.press(party.mover, board, move_buttons(board, "b")[0]).answered()
    await stage.stop()
    assert methods_since(stage, calls) == {"answerCallbackQuery": 1, "editMessageText": 1}


async def test_a_board_is_not_edited_just_before_a_call_takes_its_place(stage):
    await stage.start(default_turn=2 * HOUR, lifting_ends=0)
    party = await stage.party(3, started=False)
    await party.auction()
    await stage.skip(11 * MINUTE)
    calls = len(stage.telegram.calls)
    await party.move(party.mover, Bid(1))
    await stage.skip(1)
    assert [each.method for each in stage.writes_to(party.chat, calls)] == ["sendMessage"]
    assert party.mover is party.people[1]
    assert move_buttons(party.board, "b")


@every_setup("society")
def test_hands_that_are_said_to_be_kept_are_the_same(setup):
    game, kept = setup.game, 0
    for turn in play(setup, seed=1):
        ordering = game.apply(turn.before, (turn.seat + 1) % setup.players, Limit(200))
        for after in (turn.step.state, getattr(ordering, "state", turn.before)):
            if game._keeps_hands(turn.before, after):
                kept += 1
                seats = range(setup.players)
                assert all(game.hand(turn.before, each) == game.hand(after, each) for each in seats)
    assert kept


async def test_caches_of_names_are_emptied(monkeypatch):
    made = []
    remembered = caches.short_lived(8)(made.append)
    monkeypatch.setattr(caches, "_LIFE_SECONDS", 0)
    remembered("Anna")
    remembered("Anna")
    emptying = asyncio.create_task(caches.keep_emptying())
    for _ in range(3):
        await asyncio.sleep(0)
    emptying.cancel()
    remembered("Anna")
    assert made == ["Anna", "Anna"]


async def test_old_cycles_are_collected_with_the_caches(monkeypatch):
    cycle = asyncio.Event()
    cycle.itself, lingering = cycle, weakref.ref(cycle)
    # It survives a collection, and so grows old.
    gc.collect()
    del cycle
    monkeypatch.setattr(caches, "_LIFE_SECONDS", 0)
    assert lingering()
    emptying = asyncio.create_task(caches.keep_emptying())
    for _ in range(3):
        await asyncio.sleep(0)
    emptying.cancel()
    assert not lingering()
