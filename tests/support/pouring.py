"""Sockets that misbehave at a bot's live table on loopback, and never read.

`python -m tests.support.pouring PORT KIND SOCKETS SECONDS [HELLO]` keeps so many pouring.
"""

import asyncio
import sys
from contextlib import suppress

HOST = "127.0.0.1"
_UPGRADE = (
    b"GET /app/socket HTTP/1.1\r\nHost: bot\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
CONTINUATION, TEXT, PING, PONG = 0, 1, 9, 10


def frame(opcode, payload=b"", last=True):
    """Masked with zeros, which leaves the payload as it is."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([0x80 * last | opcode]) + length + bytes(4) + payload


# What each kind sends once, and then over and over.
KINDS = {
    "pings": (b"", frame(PING)),
    "pongs": (b"", frame(PONG)),
    "fragments": (frame(TEXT, last=False), frame(CONTINUATION, last=False)),
    "nonsense": (b"", frame(TEXT, b'{"x":' + b"[" * 4000)),
    "rubbish": (b"", bytes(range(256))),
    "nothing": (b"", b""),
}


async def open_socket(port, hello=""):
    reader, writer = await asyncio.open_connection(HOST, port)
    writer.write(_UPGRADE)
    assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
    if hello:
        writer.write(frame(TEXT, hello.encode()))
        await reader.read(1)
    return reader, writer


async def pour(port, kind, hello=""):
    """Returns when the bot has cut it off."""
    reader, writer = await open_socket(port, hello)
    first, again = KINDS[kind]
    try:
        with suppress(ConnectionError):
            writer.write(first)
            while again:
                writer.write(again * (2**16 // len(again)))
                await writer.drain()
                await asyncio.sleep(0)
            await reader.read()
    finally:
        writer.transport.abort()


async def _keep_pouring(port, kind, sockets, seconds, hello=""):
    """Each comes back as soon as it is cut off. Prints when it begins, and then how often."""
    cut_off = 0

    async def one():
        nonlocal cut_off
        while True:
            await pour(int(port), kind, hello)
            cut_off += 1

    print("pouring", flush=True)
    with suppress(TimeoutError):
        async with asyncio.timeout(float(seconds)):
            await asyncio.gather(*(one() for _ in range(int(sockets))))
    print(cut_off)


if __name__ == "__main__":
    asyncio.run(_keep_pouring(*sys.argv[1:]))
