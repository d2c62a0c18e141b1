"""Webhook workers, health and metrics."""

import asyncio
from dataclasses import replace

import aiohttp
import pytest

from tests.support.players import move_buttons
from tests.support.ports import free_port
from tgbot.chat.intake.webhook import LARGEST_UPDATE
from tgbot.games.society.model import Bid
from tgbot.service import StartupError, Tuning, serving

SECRET = "a-secret"
SIGNED = {"X-Telegram-Bot-Api-Secret-Token": SECRET}
POLLING = {"webhook_url": None}


def webhook_settings():
    port = free_port()
    url = f"http://127.0.0.1:{port}/updates"
    return {"webhook_url": url, "webhook_secret": SECRET, "listen": ("127.0.0.1", port)}


async def fetch(stage, path, **request):
    url = "http://{}:{}".format(*stage.settings.listen) + path
    async with aiohttp.request("POST" if request else "GET", url, **request) as response:
        return response.status, await response.text()


@pytest.fixture
async def party(stage):
    await stage.start(webhook_settings())
    party = await stage.party(3)
    await party.auction()
    return party


async def test_only_a_signed_update_of_sane_size_is_read(stage, party):
    async def endless():
        for _ in range(3):
            yield b" " * LARGEST_UPDATE

    for status, request in [
        (403, {"data": b"{}"}),
        (403, {"data": b"{}", "headers": {"X-Telegram-Bot-Api-Secret-Token": "é"}}),
        (413, {"data": b" " * (LARGEST_UPDATE + 1), "headers": SIGNED}),
        (413, {"data": endless(), "headers": SIGNED}),
        (400, {"data": b"[", "headers": SIGNED}),
        (200, {"data": b'{"update_id": 1, "message": 3}', "headers": SIGNED}),
    ]:
        assert (await fetch(stage, "/updates", **request))[0] == status


async def test_telegram_gets_its_200_only_once_the_effect_is_stored(stage, party):
    stage.redis_server.kill()
    said = stage.telegram.say(party.mover, party.chat, "/bid 7")
    assert (await fetch(stage, "/updates", json=said.update, headers=SIGNED))[0] == 503
    assert (await fetch(stage, "/readyz"))[0] == 503
    assert (await fetch(stage, "/healthz"))[0] == 200
    assert "tgbot_store_up 0" in (await fetch(stage, "/metrics"))[1]

    stage.redis_server.start()
    await stage.settle()
    assert (party.table.moves, party.state.calls[0].amount) == (1, 7)
    assert (await fetch(stage, "/readyz"))[0] == 200


async def test_two_workers_share_a_game(stage, party):
    second = replace(stage.settings, **webhook_settings())
    async with serving(second, Tuning(stage.timing)) as other:
        stage.telegram.webhook.workers = [stage.settings.webhook_url, second.webhook_url]
        assert await party.play()

    for worker in (stage.service, other):
        assert (
            worker.courier.metrics.registry.get_sample_value(
                "tgbot_presses_total", {"outcome": "done"}
            )
            > 10
        )


async def test_switching_between_webhook_and_polling_loses_nothing(stage, party):
    for amount, mode in enumerate((POLLING, webhook_settings(), POLLING), start=1):
        await stage.stop()
        press = stage.telegram.press(party.mover, party.board, move_buttons(party.board, "b")[0])
        await stage.start(mode)
        await press.answered()
        await stage.settle()
        assert (party.table.moves, party.state.calls[-1].amount) == (amount, amount)


async def test_metrics_count_and_name_nobody(stage, party):
    await party.move(party.mover, Bid(1))
    await party.move(party.waiting, Bid(2))
    _, metrics = await fetch(stage, "/metrics")

    for line in (
        "tgbot_live_tables 1.0",
        'tgbot_moves_total{game="society"} 1.0',
        'tgbot_presses_total{outcome="refused"} 1.0',
        "tgbot_delivery_backlog 0.0",
        "tgbot_flood_waits_total 0.0",
        "tgbot_press_seconds_count 5.0",
    ):
        assert line in metrics
    assert not any(
        secret in metrics for secret in (stage.telegram.token, "Anna", str(party.chat.id))
    )


async def test_a_refused_token_or_a_port_in_use_is_explained(stage, party):
    for change, named in [({}, "TGBOT_LISTEN"), ({"listen": None, "token": "1:no"}, "TGBOT_TOKEN")]:
        with pytest.raises(StartupError, match=named):
            async with asyncio.timeout(20), serving(replace(stage.settings, **change)):
                pass
