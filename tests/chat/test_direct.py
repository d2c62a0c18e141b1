"""The client for plain calls, against a server that answers with whatever bytes a test gives it."""

import asyncio
import json
import re
import ssl
import subprocess
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from telegram.error import NetworkError, RetryAfter, TimedOut
from yarl import URL

from tests.operations.helpers import tool
from tgbot.chat import direct
from tgbot.chat.direct import DirectClient
from tgbot.chat.transport import Transport, trusted_authorities

HANG_UP, SILENCE = object(), object()
DATE = "Fri, 01 Jan 2027 00:00:00 GMT"


def reply(body=b"fine", status=200, header=""):
    return f"HTTP/1.1 {status} X\r\n{header}Content-Length: {len(body)}\r\n\r\n".encode() + body


class Server:
    """Each reply is a list of pieces, which are sent one by one. With none left, it echoes."""

    def __init__(self, replies):
        self.replies = list(replies)
        self.heads = []
        self.connections = []

    async def serve(self, reader, writer):
        self.connections.append(writer)
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.search(rb"Length: (\d+)", head)[1]))
                self.heads.append(head.decode())
                for piece in self.replies.pop(0) if self.replies else [reply(body)]:
                    if piece is HANG_UP:
                        return
                    if piece is SILENCE:
                        await reader.read()
                        return
                    writer.write(piece)
                    await asyncio.sleep(0.002)
        except (EOFError, OSError):
            pass
        finally:
            writer.close()

    async def post(self, body=b"{}", seconds=10):
        return await self.client.post(self.url / "call", body, seconds)

    async def until_open(self, count):
        async with asyncio.timeout(10):
            while sum(not each.is_closing() for each in self.connections) != count:  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        # The client's end learns of it a moment later.
        await asyncio.sleep(0.02)


@asynccontextmanager
async def serving(*replies, most=8, tls=None, trusted=None):
    server = Server(replies)
    async with await asyncio.start_server(server.serve, "127.0.0.1", ssl=tls) as listening:
        port = listening.sockets[0].getsockname()[1]
        server.url = URL(f"https://localhost:{port}" if tls else f"http://127.0.0.1:{port}")
        server.client = DirectClient(server.url, trusted or trusted_authorities(), most)
        try:
            yield server
        finally:
            server.client.close()
            await server.until_open(0)


async def test_one_connection_serves_call_after_call():
    async with serving() as server:
        for body in (b"1", "سلام 100%b".encode(), b"x" * 300_000):
            assert (await server.post(body)).body == body
        assert len(server.connections) == 1
        assert server.heads[0].startswith(f"POST /call HTTP/1.1\r\nHost: {server.url.authority}\r")


CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nfi\r\n"
WHOLE = {
    "byte by byte": [bytes([byte]) for byte in reply()],
    "in chunks": [CHUNKED, b"2\r\nne\r\n0\r\n\r\n"],
    "ending with the connection": [b"HTTP/1.0 200 OK\r\n\r\nfi", b"ne", HANG_UP],
    "with bare line feeds": [reply().replace(b"\r", b"")],
    "after an early word": [b"HTTP/1.1 100 Continue\r\n\r\n", reply()],
    "as the last of its connection": [reply(header="Connection: close\r\n"), SILENCE],
    "and then another, unasked": [reply() + reply(b"stray")],
    "and then half of another": [reply() + reply(b"stray")[:-2]],
}


@pytest.mark.parametrize("pieces", WHOLE.values(), ids=WHOLE)
async def test_a_reply_is_read_however_it_comes(pieces):
    async with serving(pieces) as server:
        response = await server.post()
        assert (response.status, response.body) == (200, b"fine")
        assert (await server.post(b"next")).body == b"next"


BROKEN = {
    "none": [HANG_UP],
    "half a head": [reply()[:20], HANG_UP],
    "half a body": [reply()[:-2], HANG_UP],
    "half of the chunks": [CHUNKED, HANG_UP],
    "no HTTP": [b"SSH-2.0\r\n"],
}


@pytest.mark.parametrize("pieces", BROKEN.values(), ids=BROKEN)
async def test_a_broken_reply_fails_its_own_call_and_that_is_not_sent_again(pieces):
    async with serving(pieces, most=1) as server:
        with pytest.raises(ConnectionError):
            await server.post()
        assert (await server.post(b"next")).body == b"next"
        assert len(server.heads) == 2


@pytest.mark.parametrize("own_limit", [True, False], ids=["timed out", "cancelled"])
async def test_a_call_that_is_given_up_takes_its_connection_with_it(own_limit):
    async with serving([reply()], [SILENCE]) as server:
        await server.post()
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(None if own_limit else 0.1):
                await server.post(seconds=0.1 if own_limit else 600)
        await server.until_open(0)
        assert (await server.post(b"next")).body == b"next"


@pytest.mark.parametrize("ending", [[HANG_UP], [reply(status=408)]], ids=["closed", "408"])
async def test_a_connection_that_the_server_has_given_up_is_not_used(ending):
    async with serving([reply(), *ending]) as server:
        await server.post()
        await server.until_open(0)
        assert (await server.post(b"next")).body == b"next"


async def test_a_connection_that_has_lain_idle_is_closed(monkeypatch):
    monkeypatch.setattr(direct, "_IDLE_SECONDS", 0)
    async with serving() as server:
        await server.post()
        await server.post()
        await server.until_open(1)
        assert len(server.connections) == 2


async def test_calls_beyond_the_most_connections_wait_and_get_their_own_replies():
    async with serving([SILENCE], most=1) as server:
        first = asyncio.create_task(server.post())
        await server.until_open(1)
        with pytest.raises(TimeoutError):
            await server.post(seconds=0.1)
        bodies = [b"%d" % number for number in range(20)]
        waiting = asyncio.gather(*map(server.post, bodies))
        await asyncio.sleep(0.05)
        assert len(server.connections) == 1
        first.cancel()
        assert [response.body for response in await waiting] == bodies
        assert len(server.connections) == 2


async def test_a_refusal_with_no_body_and_no_length_keeps_its_status():
    async with serving([b"HTTP/1.0 401 Unauthorized\r\n\r\n", HANG_UP]) as server:
        assert (await server.post()).status == 401


async def test_a_burst_of_calls_shares_one_look_up(monkeypatch):
    loop, asked = asyncio.get_running_loop(), []

    async def look_up(host, port, **options):
        asked.append(host)
        return await loop.getaddrinfo(host, port, **options)

    async with serving() as server:
        stand_in = SimpleNamespace(getaddrinfo=look_up, create_connection=loop.create_connection)
        monkeypatch.setattr(server.client._dialer, "_loop", stand_in)
        await asyncio.gather(*(server.post() for _ in range(8)))
        assert (len(asked), len(server.connections)) == (1, 8)


async def test_closing_ends_the_call_under_way_and_sends_none_that_waits():
    async with serving([SILENCE], most=1) as server:
        calls = asyncio.gather(server.post(), server.post(), return_exceptions=True)
        await server.until_open(1)
        server.client.close()
        assert [type(outcome) for outcome in await calls] == [ConnectionError] * 2
        assert len(server.heads) == 1


async def test_a_refused_connection_uses_up_no_room():
    async with serving() as server:
        pass
    client = DirectClient(server.url, trusted_authorities(), 1)
    for _ in range(3):
        with pytest.raises(ConnectionRefusedError):
            await client.post(server.url, b"", 10)


@pytest.mark.parametrize(
    ("name", "is_trusted", "complaint"),
    [("localhost", True, ""), ("localhost", False, "self.signed"), ("other", True, "mismatch")],
)
async def test_tls_checks_the_certificate_and_its_name(tmp_path, name, is_trusted, complaint):
    pem, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    command = [tool("openssl"), *request.split(), "-addext", f"subjectAltName=DNS:{name}"]
    command += ["-out", pem, "-keyout", key]
    await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, key)
    trusted = ssl.create_default_context(cafile=pem) if is_trusted else None
    async with serving(tls=tls, trusted=trusted) as server:
        if complaint:
            with pytest.raises(ssl.SSLCertVerificationError, match=complaint):
                await server.post()
        else:
            assert [(await server.post(body)).body for body in (b"1", b"2")] == [b"1", b"2"]
        assert (len(server.connections), len(server.heads)) == ((0, 0) if complaint else (1, 2))


@pytest.mark.parametrize("login", ["", "ann:secret@"], ids=["direct", "by aiohttp"])
async def test_both_clients_tell_the_same(login):
    flood = {"ok": False, "description": "Too Many Requests", "parameters": {"retry_after": 3}}
    async with serving(
        [reply(b'{"result":"\\ud83d"}', header=f"date: {DATE}\r\n")],
        [reply(json.dumps(flood).encode(), 429)],
        [reply(b"<html>", 200)],
        [HANG_UP],
        [SILENCE],
    ) as server:
        url = f"http://{login}{server.url.authority}"
        async with Transport(url, None, 10) as transport:

            def call(seconds=None):
                return transport.call(f"{url}/bot1:token/getMe", {}, seconds, None)

            assert await call() == "\ud83d"
            assert 0 <= transport.clock() - 1_798_761_600 < 60
            for error in (RetryAfter, NetworkError, NetworkError):
                with pytest.raises(error) as raised:
                    await call()
                assert "token" not in str(raised.value)
            with pytest.raises(TimedOut):
                await call(0.1)
        assert ("Authorization: Basic" in server.heads[0]) == bool(login)
