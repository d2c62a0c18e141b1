"""A proxy on loopback that speaks HTTP and SOCKS5, and leads to one loopback port only."""

import asyncio
import base64
import socket
from contextlib import suppress
from urllib.parse import urlsplit

USER, PASSWORD = "operator", "proxy-secret"


class Proxy:
    """Sends whatever is meant for `name` to `port`, and refuses the rest. `asked` lists it all."""

    def __init__(self, name=None, port=None):
        self.asked = []
        self._name, self._port = name, port

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return self

    async def __aexit__(self, *_):
        self._server.close()

    def url(self, scheme, password=PASSWORD):
        return f"{scheme}://{USER}:{password}@127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def _serve(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            first = await reader.readexactly(1)
            if first == b"\x05":
                await self._socks(reader, writer)
            else:
                await self._http(first + await reader.readuntil(b"\r\n\r\n"), reader, writer)
        writer.close()

    async def _socks(self, reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        await counted()
        writer.write(b"\x05\x02")
        await reader.readexactly(1)
        if (await counted(), await counted()) != (USER.encode(), PASSWORD.encode()):
            writer.write(b"\x01\x01")
            return
        writer.write(b"\x01\x00")
        is_name = (await reader.readexactly(4))[3] == 3
        host = (await counted()).decode() if is_name else socket.inet_ntoa(await reader.read(4))
        allowed = self._allows(host, int.from_bytes(await reader.readexactly(2)))
        writer.write(bytes([5, 0 if allowed else 2, 0, 1]) + bytes(6))
        if allowed:
            await self._relay(b"", reader, writer)

    async def _http(self, head, reader, writer):
        method, target, _ = head.decode().split(" ", 2)
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if base64.b64encode(f"{USER}:{PASSWORD}".encode()) not in head.split():
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        elif not self._allows(url.hostname, url.port):
            writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        elif method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await self._relay(b"", reader, writer)
        else:
            await self._relay(head, reader, writer)

    def _allows(self, host, port):
        self.asked.append((host, port))
        return host == self._name

    async def _relay(self, already_read, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        far_writer.write(already_read)
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()
