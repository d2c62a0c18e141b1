"""One connection cannot hurt the others, and many cannot shut out the chat."""

import asyncio
import json
import logging
import re
import resource
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.chat.test_webhook import SECRET, fetch, webhook_settings
from tests.operations.conftest import telegram, tgbot  # noqa: F401
from tests.operations.installation import fetch as fetch_url
from tests.operations.one_game import Game
from tests.operations.test_command import webhook
from tests.support.pages import Page, keys_of, page_key
from tests.support.pouring import KINDS, PING, TEXT, frame, open_socket, pour
from tgbot.games.society.model import Bid
from tgbot.live import server
from tgbot.playground.telegram.mini_app import launch_data

PONG_BYTES = b"\x8a\x00"


def hello_of(party):
    key = page_key(party.board)
    return json.dumps({"launch": launch_data(party.telegram.token, party.admin, key), "table": key})


@pytest.mark.parametrize("greets", [False, True], ids=["no hello", "after a hello"])
async def test_whatever_is_poured_is_cut_off_and_logs_nothing(
    stage, party, caplog, monkeypatch, greets
):
    """The stage's rates are lifted, and the hello's deadline is out of the way."""
    monkeypatch.setattr(server, "_HELLO_SECONDS", 999)
    port, hello = stage.settings.listen[1], hello_of(party) * greets
    for kinds in (["pings", "pongs", "fragments"], ["nonsense", "rubbish"]):
        async with asyncio.timeout(10):
            await asyncio.gather(*(pour(port, kind, hello) for kind in kinds))
    assert set(KINDS) == {"pings", "pongs", "fragments", "nonsense", "rubbish", "nothing"}
    await party.move(party.mover, Bid(1))
    assert party.table.moves == 1
    assert [each for each in caplog.records if each.levelno >= logging.WARNING] == []


async def test_a_few_pings_are_answered_and_too_many_are_not(stage, party):
    reader, writer = await open_socket(stage.settings.listen[1], hello_of(party))
    writer.write(frame(PING) * 3)
    await asyncio.wait_for(reader.readuntil(PONG_BYTES * 3), 10)
    writer.write(frame(PING) * 500)
    assert (await asyncio.wait_for(reader.read(), 10)).count(PONG_BYTES) < 250
    writer.close()


async def test_pings_do_not_put_off_the_hello(stage, live, monkeypatch):
    monkeypatch.setattr(server, "_HELLO_SECONDS", 0.5)
    reader, writer = await open_socket(stage.settings.listen[1])
    closed = asyncio.create_task(reader.read())
    for _ in range(50):
        if not (await asyncio.wait([closed], timeout=0.2))[0]:
            writer.write(frame(PING))
    assert closed.done()
    closed.exception()
    writer.close()


@pytest.mark.parametrize("text", ['{"x":' + "[" * 4000, "[" * 4000, '{"id":"\\ud800"}', "1e999"])
async def test_one_unreadable_message_closes_the_socket_quietly(live, party, text):
    stranger = await live.session.ws_connect(live.url + "socket")
    await stranger.send_str(text)
    assert (await stranger.receive(10)).data == server.REFUSED
    page = await live.open(party.admin, party.board)
    await page.socket.send_bytes(text.encode() + b"\xff")
    await page.until(lambda: page.closed)
    assert page.socket.close_code == aiohttp.WSCloseCode.POLICY_VIOLATION


async def test_a_player_is_let_in_beside_sockets_that_keep_coming_back(stage, live, party):
    for _ in range(12):
        reader, writer = await open_socket(stage.settings.listen[1])
        writer.write(frame(TEXT, b"?") + frame(8))
        await reader.read()
        writer.close()
    page = await live.open(party.mover, party.board)
    assert not (await page.press(keys_of(page.frame)[0]))["refused"]


async def test_requests_poured_down_one_connection_are_cut_off(stage, live):
    reader, writer = await asyncio.open_connection(*stage.settings.listen)
    writer.write(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n" * 20_000)
    answers = b""
    with pytest.raises(ConnectionError):  # noqa: PT012
        async with asyncio.timeout(10):
            while True:
                answers += await reader.read(2**16)
                await writer.drain()
    assert 0 < answers.count(b"200 OK") < 500
    assert (await fetch(stage, "/healthz"))[0] == 200


async def test_telegram_may_post_many_updates_and_large_ones_on_one_connection(stage):
    await stage.start(webhook_settings())
    url, headers = stage.settings.webhook_url, {"X-Telegram-Bot-Api-Secret-Token": SECRET}
    reader, writer = await asyncio.open_connection(*stage.settings.listen)
    for size in (200_000, *[10] * 100, 50_000):
        body = json.dumps({"update_id": 1, "padding": "x" * size})
        head = "".join(
            f"{k}: {v}\r\n" for k, v in (headers | {"Content-Length": len(body)}).items()
        )
        writer.write(
            f"POST /{url.rpartition('/')[2]} HTTP/1.1\r\nHost: a\r\n{head}\r\n{body}".encode()
        )
        assert b"200 OK" in await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 10)
    writer.close()


def with_file_limit(tgbot, soft, hard):  # noqa: F811
    limit = f'ulimit -Sn {soft} && ulimit -Hn {hard} && exec "$@"'
    tgbot.command = ["sh", "-c", limit, "sh", *tgbot.command]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_the_soft_limit_on_files_is_raised(tgbot):  # noqa: F811
    hard = min(4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    with_file_limit(tgbot, 256, hard)
    bot = await tgbot.serve()
    limits = Path(f"/proc/{bot.process.pid}/limits").read_text()  # noqa: ASYNC240
    assert int(re.search(r"open files +(\d+)", limits)[1]) == hard


async def test_at_the_hard_limit_pages_and_strangers_leave_room_for_the_rest(tgbot, telegram):  # noqa: F811
    with_file_limit(tgbot, 200, 200)
    hook = webhook()
    root, port = f"http://{hook['TGBOT_LISTEN']}", int(hook["TGBOT_LISTEN"].rpartition(":")[2])
    bot = await tgbot.serve(**hook, TGBOT_APP_URL=f"{root}/app/")
    game = await Game.begin(telegram)
    key = page_key(game.board)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        people = [telegram.add_person("Onlooker") for _ in range(210)]
        pages = []
        for start in range(0, len(people), 30):
            opening = (
                Page.open(session, f"{root}/app/", telegram, each, key)
                for each in people[start : start + 30]
            )
            pages += await asyncio.gather(*opening)
        admitted = [page for page in pages if page.frames]
        silent = [await asyncio.open_connection("127.0.0.1", port) for _ in range(250)]

        assert (await fetch_url(f"{root}/readyz"))[0] == 200
        await game.move()
        assert 100 < len(admitted) < 150
        assert not any(page.closed for page in admitted)
        for words in ("Live pages are being turned away", "oldest idle ones are being closed"):
            assert bot.output.count(words) == 1
        assert " error " not in bot.output
        for _, writer in silent:
            writer.close()
        await asyncio.gather(*(page.close() for page in pages))


@pytest.mark.parametrize("path", ["/updates", "/app/nothing-here"])
async def test_a_proxy_is_told_not_to_reuse_a_connection_that_a_stranger_has_spoilt(stage, path):
    await stage.start(webhook_settings())
    reader, writer = await asyncio.open_connection(*stage.settings.listen)
    writer.write(f"POST {path} HTTP/1.1\r\nHost: a\r\nContent-Length: 20000\r\n\r\n".encode())
    writer.write(bytes(20_000))
    assert b"Connection: close" in await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 10)
    writer.close()
