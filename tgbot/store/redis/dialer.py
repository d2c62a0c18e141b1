"""Builds the redis-py connections, and finds the primary through Sentinel."""

import asyncio
from typing import Any

import certifi
from redis.asyncio.connection import (
    AbstractConnection,
    Connection,
    SSLConnection,
    UnixDomainSocketConnection,
)
from redis.exceptions import RedisError

from tgbot.store.redis.address import Endpoint, Login, RedisAddress
from tgbot.store.redis.link import Link

_SENTINEL_TIMEOUT_SECONDS = 0.5
_SENTINEL_POLL_SECONDS = 0.5


class Dialer:
    def __init__(self, address: RedisAddress, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._asking = asyncio.Lock()
        self._sentinels = [
            self._socket(endpoint, address.sentinel_login, db=0)
            for endpoint in (address.endpoints if address.service else ())
        ]

    async def dial(self) -> Link:
        """Open a link to the server that takes writes. Raises RedisError or OSError."""
        address = self._address
        if not address.service:
            return await self._open(address.endpoints[0] if address.endpoints else None)

        primary = await self._find_primary()
        link = await self._open(primary)
        link.accompany(lambda: self._watch_for_failover(primary))
        return link

    async def close(self) -> None:
        for sentinel in self._sentinels:
            await sentinel.disconnect(nowait=True)

    def _socket(self, endpoint: Endpoint | None, login: Login, db: int) -> AbstractConnection:
        # RESP2 fixes the shapes of replies. Time limits are the callers', and nothing is retried.
        options: dict[str, Any] = {
            "db": db,
            "username": login.username,
            "password": login.password,
            "protocol": 2,
            "driver_info": None,
            "socket_timeout": None,
            "socket_connect_timeout": None,
        }
        if endpoint is None:
            return UnixDomainSocketConnection(path=self._address.socket_path or "", **options)
        options["host"], options["port"] = endpoint
        if self._address.tls is None:
            return Connection(**options)
        tls = self._address.tls
        if not tls.keys() & {"ssl_ca_certs", "ssl_ca_path"}:
            # They are trusted beside the system's, of which some Pythons see none.
            tls = tls | {"ssl_ca_certs": certifi.where()}
        return SSLConnection(**options, **tls)

    async def _open(self, endpoint: Endpoint | None) -> Link:
        socket = self._socket(endpoint, self._address.login, self._address.db)
        try:
            await socket.connect()  # type: ignore[no-untyped-call]
            if self._address.service and (await _ask(socket, "ROLE"))[0] != b"master":
                raise RedisError("the primary that Sentinel names is a replica just now")
        except BaseException:
            await socket.disconnect(nowait=True)
            raise
        return Link(socket, self._timeout)

    async def _find_primary(self) -> Endpoint:
        async with self._asking:
            for _ in range(len(self._sentinels)):
                try:
                    return await self._ask_sentinel(self._sentinels[0])
                except (RedisError, OSError) as error:
                    problem = str(error) or "no answer"
                    # To the back at once, so that an attempt cut short still makes progress.
                    self._sentinels.append(self._sentinels.pop(0))
                    await self._sentinels[-1].disconnect(nowait=True)
        raise RedisError(f"no Sentinel names a working primary ({problem})")

    async def _ask_sentinel(self, sentinel: AbstractConnection) -> Endpoint:
        service = self._address.service
        async with asyncio.timeout(_SENTINEL_TIMEOUT_SECONDS):
            fields = await _ask(sentinel, "SENTINEL", "MASTER", service)
        primary = dict(zip(fields[::2], fields[1::2], strict=True))
        # A Sentinel that is cut off from the primary may also have missed a failover.
        if b"_down" in primary[b"flags"]:
            raise RedisError("the primary is down")
        return primary[b"ip"].decode(), int(primary[b"port"])

    async def _watch_for_failover(self, primary: Endpoint) -> None:
        # A deposed primary can go on taking writes for seconds before Sentinel demotes it.
        while True:
            await asyncio.sleep(_SENTINEL_POLL_SECONDS)
            try:
                current = await self._find_primary()
            except RedisError:
                continue  # Losing the Sentinels is no reason to leave a primary that answers.
            if current != primary:
                raise RedisError("Sentinel has chosen another primary")


async def _ask(socket: AbstractConnection, *command: Any) -> Any:
    await socket.send_command(*command)
    return await socket.read_response()
