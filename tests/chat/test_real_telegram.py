"""What the real server and apps do, and a wrong clock on the host."""

import asyncio
import time

import pytest

from tests.chat.test_webhook import webhook_settings
from tests.support.players import move_buttons
from tests.support.ports import free_port
from tgbot.chat.handlers import in_chat
from tgbot.playground.telegram import wire
from tgbot.service import Tuning, serving
from tgbot.store.clock import SharedClock
from tgbot.store.redis.connection import Connection
from tgbot.tables.timing import HOUR, Timing


async def test_one_slow_update_holds_up_no_other_chat(stage, monkeypatch):
    slow, quick = await stage.party(1), await stage.party(3)
    await quick.auction()
    never = asyncio.Event()
    monkeypatch.setattr(in_chat, "_notify", lambda request: never.wait())
    stage.telegram.say(slow.admin, slow.chat, "/notify")

    for mover in quick.people:
        await stage.until(lambda: quick.mover is mover)  # noqa: B023
        await stage.telegram.press(mover, quick.board, move_buttons(quick.board, "b")[0]).answered()
    assert quick.table.moves == 3
    await stage.service._poller._tasks.cancel()


async def test_a_send_that_the_server_holds_is_not_made_twice(stage):
    party = await stage.party(1)
    stage.telegram.inject("held", method="sendMessage", seconds=8)
    assert len(await party.say(party.people[0], "/society")) == 1
    assert Timing.lease > Timing.write_timeout + 2


async def test_a_bid_pressed_in_time_survives_a_poll_that_died(stage):
    party = await stage.party(3)
    await party.auction()
    await stage.skip(31)
    stage.telegram.inject("hang_before", method="getUpdates")
    stage.telegram.push_raw({"nothing": {}})
    await stage.until(lambda: stage.telegram.faults.struck)

    press = stage.telegram.press(party.mover, party.board, move_buttons(party.board, "b")[0])
    await stage.pass_time(31)
    await press.answered()
    assert [(call.amount, call.timed_out) for call in party.state.calls] == [(1, False)]


async def test_no_turn_runs_out_while_telegram_cannot_reach_the_webhook(stage):
    stage.telegram.webhook._time_scale = 0.01
    await stage.start(webhook_settings())
    party = await stage.party(3)
    await party.auction()
    await stage.skip(31)
    await asyncio.sleep(1)
    stage.telegram.webhook.workers = [f"http://127.0.0.1:{free_port()}/"]

    press = stage.telegram.press(party.mover, party.board, move_buttons(party.board, "b")[0])
    for _ in range(3):
        await stage.pass_time(40)
    assert party.table.moves == 0
    stage.telegram.webhook.workers = []
    await press.answered()
    assert party.state.calls[0].amount == 1


async def test_under_a_channels_post_everything_stays_in_the_thread(stage):
    party = await stage.party(3, kind="supergroup")
    channel = stage.telegram.add_group("News", [], kind="channel")
    post = stage.telegram.post_from_channel(channel, party.chat, "Game night!")
    first, *others = party.people
    await party.say(first, "/society", reply_to=post)
    for person in others:
        await party.say(person, "/join", reply_to=post)
    await party.say(others[0], "/leave", reply_to=post)
    assert [seat.user for seat in party.table.seats] == [first.id, others[1].id]

    comment = stage.telegram.say(party.admin, party.chat, "nice", reply_to=post)
    for text in ("/rules", "/computer", "/begin"):
        await party.say(first, text, reply_to=comment)
    await stage.until(lambda: party.mover)
    await party.say(party.mover, "/bid 70", reply_to=post)
    await party.play()
    answers = [each for each in party.chat.messages if each.id > post.id]
    assert {wire.chain_start(each) for each in answers} == {post}


async def test_a_private_chats_topic_gets_its_answers(stage):
    party = await stage.party(3)
    await party.auction()
    person = party.mover
    topic = stage.telegram.open_topic(party.private(person))
    for text in ("/help", "7", "/digits"):
        answers = await party.whisper(person, text, topic=topic)
        assert [each.topic for each in answers] == [topic]


@pytest.mark.parametrize("wrong_by", [-120, 3 * HOUR])
async def test_the_hosts_clock_is_corrected_in_mid_game(stage, monkeypatch, wrong_by):
    party = await stage.party(1)
    await stage.stop()
    real = time.time
    # Only the bot's host is wrong, not Telegram.
    for module in ("store.clock", "chat.telegram_clock"):
        hosts = type("Time", (), {"monotonic": time.monotonic, "time": lambda: real() + wrong})
        monkeypatch.setattr(f"tgbot.{module}.time", hosts)
    wrong = 0
    for restart in (False, True):
        async with serving(stage.settings, Tuning(stage.timing)) as stage.service:
            if not restart:
                await party.begin("society", computers=2)
                wrong = wrong_by
            await stage.until(lambda: party.mover)
            moves = party.table.moves
            await party.say(party.mover, "/pass")
            await stage.until(lambda: party.mover and party.table.moves > moves + 1)  # noqa: B023
            assert not any(call.timed_out for call in party.state.calls)


async def test_workers_with_different_clocks_keep_one_time(stage):
    async with Connection(stage.redis_server.url) as connection:
        right = SharedClock(connection, "clock", time.time)
        ahead, behind = (
            SharedClock(connection, "clock", lambda wrong=wrong: time.time() + wrong)
            for wrong in (HOUR, -HOUR)
        )
        for clock in (right, ahead, behind) * 2:
            await clock.agree()
        assert all(abs(clock() - time.time()) < 60 for clock in (right, ahead, behind))

        # Redis's host is put back, and a worker starts afresh.
        stage.redis.hincrbyfloat("clock", "host", HOUR)
        before, restarted = (
            float(stage.redis.hget("clock", "at")),
            SharedClock(connection, "clock", lambda: 0),
        )
        await restarted.agree()
        assert before <= restarted() < before + 60
