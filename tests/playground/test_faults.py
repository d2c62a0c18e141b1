"""Flood limits and injected faults."""

from types import SimpleNamespace

import pytest
from telegram.error import NetworkError, RetryAfter, TelegramError, TimedOut

from tgbot.playground.telegram import ApiError, Chat, flood

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(flood, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


async def test_sends_and_edits_share_a_groups_allowance(open_scene, clock):
    scene = await open_scene(flood_limits=True)
    board = await scene.bot.send_message(scene.group.id, "0")
    for edit in range(1, 20):
        if edit % 5 == 0:
            with pytest.raises(RetryAfter, match="in 5 seconds"):
                await board.edit_text("too soon")
            clock.now += 5
        await board.edit_text(str(edit))
    with pytest.raises(RetryAfter, match="in 45 seconds"):
        await scene.bot.send_message(scene.group.id, "too many")
    clock.now = 60
    await scene.bot.send_message(scene.group.id, "a new minute")
    assert [message.text for message in scene.group.messages] == ["19", "a new minute"]


@pytest.mark.parametrize(
    ("chat_ids", "wait"), [([1] * 10, 10), (range(30), 2)], ids=["one private chat", "in all"]
)
def test_other_limits_follow_the_time_scale(clock, chat_ids, wait):
    limits = flood.FloodLimits(time_scale=2)
    for chat_id in chat_ids:
        limits.spend(Chat(chat_id, "private", ""))
    with pytest.raises(ApiError, match=f"retry after {wait}$"):
        limits.spend(Chat(1, "private", ""))
    clock.now += wait
    limits.spend(Chat(1, "private", ""))


@pytest.mark.parametrize(
    ("kind", "raised", "acted"),
    [
        ("429", RetryAfter, False),
        ("5xx", NetworkError, False),
        ("garbage", TelegramError, False),
        ("garbage_after", TelegramError, True),
        ("hang_before", TimedOut, False),
        ("hang_after", TimedOut, True),
        ("drop", NetworkError, True),
    ],
)
async def test_a_fault_strikes_once(scene, kind, raised, acted):
    scene.telegram.inject(kind, method="sendMessage")
    patience = 0.1 if raised is TimedOut else 10
    with pytest.raises(raised):
        await scene.bot.send_message(scene.group.id, "struck", read_timeout=patience)
    await scene.telegram.until(lambda: scene.telegram.calls[-1].fault == kind)
    await scene.bot.send_message(scene.group.id, "spared")
    assert [message.text for message in scene.group.messages] == ["struck"] * acted + ["spared"]


async def test_a_standing_fault_keeps_to_its_chat_until_lifted(scene):
    other = scene.telegram.add_group("Other", [scene.ann], with_bot=True)
    fault = scene.telegram.inject("429", chat=scene.group, times=None, retry_after=7)
    for _ in range(2):
        await scene.bot.send_message(other.id, "x")
        with pytest.raises(RetryAfter, match="in 7 seconds"):
            await scene.bot.send_message(scene.group.id, "x")
    fault.lift()
    await scene.bot.send_message(scene.group.id, "x")


async def test_random_faults_follow_the_seed(open_scene):
    async def outcomes(seed):
        scene = await open_scene(seed=seed)
        scene.telegram.inject("5xx", times=None, chance=0.5)
        return [bool(scene.telegram.faults.draw("getMe", None)) for _ in range(30)]

    assert await outcomes(1) == await outcomes(1) != await outcomes(2)


@pytest.mark.parametrize(
    ("kind", "expected"), [("repeat", ["/a", "/b", "/a"]), ("reorder", ["/b", "/a"])]
)
async def test_updates_repeated_or_out_of_order(scene, kind, expected):
    scene.telegram.inject(kind)
    for text in ("/a", "/b"):
        scene.telegram.say(scene.ann, scene.group, text)
    await scene.telegram.until(lambda: len(scene.telegram.updates.pending) == len(expected))
    assert [update.message.text for update in await scene.updates()] == expected
