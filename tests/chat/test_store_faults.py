"""Redis away or full."""

import asyncio

import pytest

from tests.support.players import move_buttons
from tests.support.stage import says
from tgbot.games.society.model import Bid, Pass
from tgbot.hosting.deadlines import Deadlines
from tgbot.screens import notices
from tgbot.store.redis.connection import Connection, StoreUnavailable
from tgbot.store.tables import COMMIT_WINDOW


@pytest.fixture
async def party(stage):
    party = await stage.party(3, "ru")
    await party.auction()
    return party


def press_pass(party):
    return party.telegram.press(party.mover, party.board, move_buttons(party.board, "x")[0])


OUTAGES = {
    "down": (lambda stage: stage.redis_server.kill(), lambda stage: stage.redis_server.start()),
    "frozen": (lambda stage: stage.redis_server.freeze(), lambda stage: stage.redis_server.thaw()),
    "full": (
        lambda stage: stage.redis.config_set("maxmemory", 1),
        lambda stage: stage.redis.config_set("maxmemory", 0),
    ),
}


@pytest.mark.parametrize("outage", OUTAGES)
async def test_a_presser_is_told_to_try_again_and_that_press_never_counts(stage, party, outage):
    begin, end = OUTAGES[outage]
    await party.move(party.mover, Bid(1))
    await party.move(party.mover, Bid(2))
    await party.move(party.mover, Bid(3))

    begin(stage)
    press = press_pass(party)
    assert says(await press.answered(), notices.NOT_CONFIRMED, "ru")
    end(stage)
    stage.telegram.repeat(press)
    await party.say(party.admin, "/help")

    assert party.table.moves == 3
    await party.move(party.mover, Bid(4))
    assert party.table.moves == 4


async def test_a_command_typed_while_redis_is_down_waits_for_it(stage, party):
    stage.redis_server.kill()
    stage.telegram.say(party.mover, party.chat, "/bid 7")
    errors = stage.service.courier.metrics.registry.get_sample_value
    await stage.until(lambda: errors("tgbot_errors_total", {"kind": "store"}))

    stage.redis_server.start()
    await stage.settle()
    assert party.state.calls[0].amount == 7


@pytest.mark.parametrize("landed", ["at once", "too late"])
async def test_a_commit_whose_reply_is_lost(stage, party, monkeypatch, landed):
    run, delayed = Connection.run, []

    async def lose_a_commit(connection, script, *arguments, replicated=False):
        if not replicated or delayed:
            return await run(connection, script, *arguments, replicated=replicated)
        delayed.append(run(connection, script, *arguments))
        if landed == "at once":
            await delayed[0]
        raise StoreUnavailable

    monkeypatch.setattr(Connection, "run", lose_a_commit)
    answer = await press_pass(party).answered()
    if landed == "too late":
        await delayed[0]

    told_to_retry = says(answer, notices.NOT_CONFIRMED, "ru")
    assert (told_to_retry, party.table.moves) == ((False, 1) if landed == "at once" else (True, 0))


async def test_a_commit_that_a_failover_takes_away_is_not_answered_as_made(
    stage, party, monkeypatch
):
    """The old primary has the move but no replica does. The new one never had it."""
    run, key, before, waits = Connection.run, party.key, stage.redis.hgetall(party.key), []

    async def fail_over(connection, script, *arguments, replicated=False):
        if replicated and waits:
            stage.redis.hset(key, mapping=before)
        reply = await run(connection, script, *arguments)
        if replicated and not waits:
            waits.append(script)
            raise StoreUnavailable
        return reply

    monkeypatch.setattr(Connection, "run", fail_over)
    assert says(await press_pass(party).answered(), notices.NOT_CONFIRMED, "ru")
    assert party.table.moves == 0


async def test_a_report_whose_reply_is_lost_drops_nothing_that_is_owed(stage, party, monkeypatch):
    jobs, (first, second, third) = stage.service.courier.store.jobs, party.people
    report = jobs.report

    async def move_again_and_lose_the_reply(*arguments):
        monkeypatch.setattr(jobs, "report", report)
        await stage.telegram.press(
            second, party.board, move_buttons(party.board, "x")[0]
        ).answered()
        await report(*arguments)
        raise StoreUnavailable

    monkeypatch.setattr(jobs, "report", move_again_and_lose_the_reply)
    await party.move(first, Bid(1))
    assert party.mover is third


@pytest.mark.logs_errors
async def test_a_second_bot_polling_with_the_token_is_reported_by_name(stage, party, caplog):
    api = stage.service.courier.api
    async with asyncio.timeout(20):
        while "Another bot is using the token" not in caplog.text:
            await api.call("getUpdates", timeout=0)
            await asyncio.sleep(0.05)
    assert f"@{stage.telegram.bot_username}" in caplog.text


async def test_computers_move_however_long_a_busy_worker_takes_to_think(stage, monkeypatch):
    party, think = await stage.solo(), Deadlines._think

    async def think_slowly(*arguments):
        await asyncio.sleep(COMMIT_WINDOW + 0.1)
        return await think(*arguments)

    monkeypatch.setattr(Deadlines, "_think", think_slowly)
    await party.begin("society", banker=0, turn=0)
    await party.move(party.admin, Pass())
    moves = party.table.moves

    await stage.until(lambda: party.table.moves > moves, 4 * COMMIT_WINDOW)
