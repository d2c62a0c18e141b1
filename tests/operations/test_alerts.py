"""Each alert fires on its real fault, if that goes on. None fires on a bot that is well."""

import asyncio

import aiohttp
import pytest
import yaml

from tests.operations.helpers import ROOT, fetch_metrics, tool
from tests.support.alerts import RULES, UP, firing, prolonged, samples_in
from tests.support.players import move_buttons
from tests.support.ports import HOST, free_port
from tgbot.games.society.model import Bid

pytestmark = pytest.mark.logs_errors


def press(party):
    return party.telegram.press(party.mover, party.board, move_buttons(party.board, "b")[0])


async def all_well(stage, party):
    await party.move(party.mover, Bid(1))


async def stopped(stage, party):
    await stage.stop()


async def redis_killed(stage, party):
    stage.redis_server.kill()


async def chat_fails(stage, party):
    stage.telegram.inject("5xx", chat=party.chat, times=None)
    await press(party).answered()
    await stage.until(lambda: stage.telegram.faults.struck)
    stage.skipped += 40


async def second_poller(stage, party):
    async with aiohttp.request(
        "POST", f"{stage.telegram.url}/bot{stage.telegram.token}/getUpdates"
    ):
        await stage.until(lambda: any(call.status == 409 for call in stage.telegram.calls))
    await asyncio.sleep(0.2)


async def table_damaged(stage, party):
    pressed = (party.mover, party.board, move_buttons(party.board, "b")[0])
    stage.redis.hset(party.key, "record", "{")
    await stage.telegram.press(*pressed).answered()


async def calls_fail(stage, party):
    stage.telegram.inject("5xx", method="editMessageText", times=4)
    await party.move(party.mover, Bid(1))


async def flooded(stage, party):
    stage.telegram.inject("429", chat=party.chat, retry_after=1)
    await party.move(party.mover, Bid(1))


async def redis_slow(stage, party):
    stage.redis.client_pause(1500)
    await press(party).answered()


async def telegram_away(stage, party):
    stage.telegram.inject("5xx", times=None)
    stage.telegram.push_raw({"nothing": {}})
    await stage.until(lambda: stage.telegram.faults.struck["5xx"] > 1)


async def overloaded(stage, party):
    stage.redis.hset(stage.prefix + "load", mapping={"rate": 1e9, "at": stage.now(), "memory": 20})
    await party.whisper(party.admin, "/digits")


async def messages_too_old(stage, party):
    await party.say(party.admin, "/help", age=1000)


FAULTS = {
    None: all_well,
    "TgbotDown": stopped,
    "TgbotStoreDown": redis_killed,
    "TgbotDeliveryLate": chat_fails,
    "TgbotTokenShared": second_poller,
    "TgbotTableSetAside": table_damaged,
    "TgbotErrors": calls_fail,
    "TgbotFloodWaits": flooded,
    "TgbotSlowPresses": redis_slow,
    "TgbotNotHearing": telegram_away,
    "TgbotTurningAway": overloaded,
    "TgbotDropping": messages_too_old,
}


@pytest.mark.parametrize("alert", FAULTS)
async def test_an_alert_fires_on_its_fault(stage, tmp_path, alert):
    tool("promtool")
    await stage.start({"listen": (HOST, free_port())})
    party = await stage.party(3)
    await party.auction()
    before = samples_in(await fetch_metrics(stage))

    await FAULTS[alert](stage, party)
    try:
        after = samples_in(await fetch_metrics(stage))
    except aiohttp.ClientConnectionError:
        after = {UP: 0}

    fired = await asyncio.to_thread(firing, prolonged(before, after, 50), 30, tmp_path)
    assert alert in fired if alert else not fired


def test_every_alert_has_its_test_and_its_line_in_the_manual():
    (group,) = yaml.safe_load(RULES.read_text())["groups"]
    names = {rule["alert"] for rule in group["rules"]}
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert names == set(FAULTS) - {None}
    assert [name for name in names if f"`{name}`" not in manual] == []
