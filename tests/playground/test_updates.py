"""Long polling and webhooks."""

import asyncio
import contextlib

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram.error import BadRequest, Conflict, RetryAfter


def command(scene, text):
    return scene.telegram.say(scene.ann, scene.group, text)


async def test_updates_stay_until_the_offset_passes_them(scene):
    for text in ("/a", "/b"):
        command(scene, text)
    (first,) = await scene.bot.get_updates(limit=1)
    assert len(await scene.bot.get_updates(offset=first.update_id)) == 2
    (second,) = await scene.bot.get_updates(offset=first.update_id + 1)
    assert second.update_id == first.update_id + 1
    with pytest.raises(TimeoutError, match="did not acknowledge"):
        await scene.telegram.acknowledged(timeout=0.01)
    await scene.bot.get_updates(offset=second.update_id + 1)
    await scene.telegram.acknowledged()


async def test_a_second_poll_ends_the_first_and_waits_for_news(scene):
    url, updates = f"{scene.telegram.url}/bot", scene.telegram.updates
    async with type(scene.bot)(scene.telegram.token, base_url=url) as rival:
        older = asyncio.create_task(rival.get_updates(timeout=30, allowed_updates=["message"]))
        await scene.telegram.until(lambda: updates.allowed)
        newer = asyncio.create_task(scene.bot.get_updates(timeout=30))
        with pytest.raises(Conflict, match="terminated by other getUpdates"):
            await older
    command(scene, "/news")
    assert [update.message.text for update in await newer] == ["/news"]


async def test_allowed_updates_keeps_its_last_value(scene):
    await scene.bot.get_updates(allowed_updates=["message"])
    await scene.bot.get_updates()
    scene.telegram.edit(command(scene, "/a"), "/b")
    assert [update.message.text for update in await scene.updates()] == ["/a"]


async def test_a_repeat_keeps_its_id_and_a_raw_update_passes_as_it_is(scene):
    said = command(scene, "/a")
    (original,) = await scene.updates()
    scene.telegram.repeat(said)
    scene.telegram.push_raw({"novelty": 1})
    await asyncio.sleep(0.55)
    repeat, raw = await scene.bot.get_updates(offset=original.update_id + 1)
    assert repeat.to_dict() == original.to_dict()
    assert raw.api_kwargs == {"novelty": 1}


async def test_until_gives_the_value_or_tells_what_the_chat_shows(scene):
    group = scene.group
    waiting = asyncio.create_task(scene.telegram.until(lambda: group.messages[:1], chat=group))
    await scene.bot.send_message(group.id, "the board")
    assert await waiting == group.messages
    with pytest.raises(TimeoutError, match="the board"):
        await scene.telegram.until(lambda: False, timeout=0.01)


@contextlib.asynccontextmanager
async def worker(received, failures=0, reply=None):
    statuses = iter([500] * failures)

    async def handle(request):
        update, status = await request.json(), next(statuses, 200)
        received.append((update, request.headers.get("X-Telegram-Bot-Api-Secret-Token"), status))
        return web.json_response(reply(update) if reply else {}, status=status)

    async with RawTestServer(handle) as server:
        yield str(server.make_url("/hook"))


async def test_a_webhook_gets_the_backlog_in_order_and_is_retried(open_scene):
    scene, received = await open_scene(time_scale=0.001), []
    command(scene, "/a")
    async with worker(received, failures=3) as url:
        await scene.bot.set_webhook(url, secret_token="hush")
        command(scene, "/b")
        await scene.telegram.acknowledged()
    assert [(update["message"]["text"], secret, status) for update, secret, status in received] == [
        *[("/a", "hush", 500)] * 3,
        ("/a", "hush", 200),
        ("/b", "hush", 200),
    ]
    info = await scene.bot.get_webhook_info()
    assert (info.url, info.pending_update_count) == (url, 0)
    assert "500" in info.last_error_message


async def test_posts_rotate_over_workers_and_a_reply_may_hold_a_call(scene):
    def toast(update):
        press_id = update["callback_query"]["id"]
        return {"method": "answerCallbackQuery", "callback_query_id": press_id, "text": "ok"}

    await scene.bot.send_message(scene.group.id, "board")
    first, second = [], []
    async with worker(first, reply=toast) as one, worker(second, reply=toast) as two:
        scene.telegram.webhook.workers = [one, two]
        await scene.bot.set_webhook(one)
        for _ in range(4):
            press = scene.telegram.press(scene.ann, scene.group.messages[0], "x")
            assert (await press.answered()).text == "ok"
    assert (len(first), len(second)) == (2, 2)


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_webhook_refusals_and_the_way_back_to_polling(open_scene):
    scene = await open_scene(time_scale=600)
    async with worker([], failures=100) as url:
        with pytest.raises(BadRequest, match="https url"):
            await scene.bot.set_webhook("no-address")
        with pytest.raises(BadRequest, match="unallowed characters"):
            await scene.bot.set_webhook(url, secret_token="a b")
        await scene.bot.set_webhook(url)
        with pytest.raises(RetryAfter):
            await scene.bot.set_webhook(url)
        with pytest.raises(Conflict, match="webhook is active"):
            await scene.bot.get_updates()
        command(scene, "/kept")
        await scene.bot.delete_webhook()
    assert [update.message.text for update in await scene.updates()] == ["/kept"]


async def test_asking_for_the_same_offset_again_at_once_gives_one_update(scene):
    for text in ("/a", "/b", "/c"):
        scene.telegram.say(scene.ann, scene.group, text)
    poll = scene.telegram.updates.poll
    assert [len(await poll({"offset": offset})) for offset in (1000, 1000, 1001)] == [3, 1, 2]
