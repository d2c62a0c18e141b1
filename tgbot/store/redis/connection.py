"""The way to Redis: run a Lua script, at most once, and learn soon if that failed."""

import asyncio
import hashlib
import logging
import re
import time
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from redis.exceptions import NoScriptError, RedisError, ResponseError

from tgbot.store.redis.address import parse_address
from tgbot.store.redis.dialer import Dialer
from tgbot.store.redis.link import Argument, Link

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2.0
_COMPLAINT_SECONDS = 60
_REDIAL_SECONDS = 0.1
_REPLICA_WAIT_MILLISECONDS = 1000
_BARRIER_CHANNEL = "tgbot:barrier"
_SERVER_TROUBLE = frozenset({"BUSY", "CLUSTERDOWN", "MASTERDOWN", "NOPERM"})
_REFUSING_WRITES = frozenset({"MISCONF", "NOREPLICAS", "READONLY"})
# Inside a script, a missing permission has no error code of its own.
_PERMISSION_TROUBLE = ("ACL failure", "The user executing the script")


class StoreUnavailable(Exception):  # noqa: N818
    """Redis cannot serve just now. The script may or may not have run."""


class WritesRefused(StoreUnavailable):
    """Redis answers, but is a replica, or cannot write to its disk."""


class RedisFull(StoreUnavailable):
    """Redis has reached its `maxmemory`."""


class ScriptFailed(Exception):  # noqa: N818
    """Redis is well, but the script raised an error or met a key of the wrong type."""


class Script:
    __slots__ = ("can_wait", "needs_room", "sha", "source")
    # All the commands that any script calls by name.
    commands: ClassVar[set[str]] = set()

    def __init__(self, source: str, needs_room: bool = False, can_wait: bool = False) -> None:
        """One that `needs_room` is refused by a full server. For `can_wait`, see `Link.send`."""
        Script.commands.update(re.findall(r"redis\.p?call\('([A-Z]+)'", source))
        self.needs_room = needs_room
        self.can_wait = can_wait
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class ServerFacts:
    """`append_fsync` is None where the server does not allow CONFIG, as hosted ones often do."""

    product: str
    version: str
    clustered: bool
    append_only: bool
    append_fsync: str | None
    max_memory: int
    eviction_policy: str


class Memory(NamedTuple):
    """In bytes."""

    used: int
    most: int


class Connection:
    """Connects on first use, and again after any failure. `timeout` is for each reply."""

    def __init__(
        self,
        url: str,
        timeout: float = TIMEOUT_SECONDS,
        logs: bool = False,
        reconnects: bool = True,
    ) -> None:
        """With `logs`, trouble is logged when it begins, each minute, and when it is over.

        Work of many steps must not reconnect: it could go on at another server, or a restarted one.
        """
        self.url = url
        self._reconnects = reconnects
        self._logs = logs
        self._complained: float | None = None
        self._last_failure = 0.0
        address = parse_address(url)
        self._has_replicas = address.service is not None
        self._dialer = Dialer(address, timeout)
        self._link: Link | None = None
        self._dialing: asyncio.Task[Link | str] | None = None
        self._next_dial = 0.0
        self._barrier: tuple[Link, asyncio.Task[Any]] | None = None
        self._one_barrier_at_a_time = asyncio.Lock()
        self._closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def run(self, script: Script, *args: Argument, replicated: bool = False) -> Any:
        """Run `script` with `args` as its ARGV.

        With `replicated`, under Sentinel, return only once a replica has every write so far.
        """
        try:
            link = self._link
            if link is None or link.broken:
                link = await self._connect()
            reply = await _call(link, script, args)
            if isinstance(reply, NoScriptError):
                reply = await link.send(("EVAL", script.source, 0, *args))
            if isinstance(reply, Exception):
                raise _failure(link, reply)
            if replicated and self._has_replicas:
                await self._await_replica(link)
        except StoreUnavailable as trouble:
            self._complain(trouble)
            raise
        # A full server answers all else, and one that is nearly full takes a write now and then.
        if (
            self._complained
            and script.needs_room
            and time.monotonic() - self._last_failure > TIMEOUT_SECONDS
        ):
            self._complained = None
            log.info("Redis serves again")
        return reply

    def _complain(self, trouble: StoreUnavailable) -> None:
        now = self._last_failure = time.monotonic()
        is_due = self._complained is None or now - self._complained > _COMPLAINT_SECONDS
        if self._logs and is_due and not self._closed:
            self._complained = now
            log.warning("Redis cannot be used: %s. `tgbot check` says more.", trouble)

    async def command(self, *args: Argument) -> Any:
        """For what no script may do."""
        link = await self._connect()
        reply = await link.send(args)
        if isinstance(reply, Exception):
            raise StoreUnavailable(str(reply))
        return reply

    async def info(self, *sections: str) -> dict[str, str] | None:
        """None where the server does not allow INFO."""
        link = await self._connect()
        text = await link.send(("INFO", *sections))
        if isinstance(text, ResponseError):
            return None
        if isinstance(text, Exception):
            raise StoreUnavailable(str(text))
        lines = text.decode(errors="replace").splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    async def memory(self) -> Memory | None:
        """None where the server has no limit, or does not tell."""
        info = await self.info("memory") or {}
        if not (most := int(info.get("maxmemory", 0))):
            return None
        return Memory(
            int(info["used_memory"]) - int(info.get("mem_not_counted_for_evict", 0)), most
        )

    async def describe(self) -> ServerFacts | None:
        """None where the server does not allow INFO."""
        if (info := await self.info()) is None:
            return None
        link = await self._connect()
        fsync = await link.send(("CONFIG", "GET", "appendfsync"))
        return ServerFacts(
            product="Valkey" if "valkey_version" in info else "Redis",
            version=info.get("valkey_version") or info.get("redis_version", "0"),
            clustered=info.get("cluster_enabled") == "1",
            append_only=info.get("aof_enabled") == "1",
            append_fsync=fsync[1].decode() if fsync and isinstance(fsync, list) else None,
            max_memory=int(info.get("maxmemory", 0)),
            eviction_policy=info.get("maxmemory_policy", "noeviction"),
        )

    async def close(self) -> None:
        self._closed = True
        if self._dialing:
            await asyncio.shield(self._dialing)
        if self._link:
            await self._link.close()
        await self._dialer.close()

    async def _connect(self) -> Link:
        if self._closed:
            raise StoreUnavailable("the connection was closed")
        if self._link and not self._link.broken:
            return self._link
        if self._link and not self._reconnects:
            raise StoreUnavailable(str(self._link.broken))
        if self._dialing is None or self._dialing.done():
            self._dialing = asyncio.create_task(self._dial())
        outcome = await asyncio.shield(self._dialing)
        if isinstance(outcome, str):
            raise StoreUnavailable(outcome)
        return outcome

    async def _dial(self) -> Link | str:
        """One attempt, shared by all who wait: the new link, or why there is none."""
        await asyncio.sleep(max(0, self._next_dial - time.monotonic()))
        self._next_dial = time.monotonic() + _REDIAL_SECONDS
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                self._link = await self._dialer.dial()
        except (RedisError, OSError) as error:
            return str(error) or f"no connection in {TIMEOUT_SECONDS:g} seconds"
        return self._link

    async def _await_replica(self, link: Link) -> None:
        # All who arrive before a barrier is sent share it, since WAIT holds up the whole link.
        if self._barrier is None or self._barrier[0] is not link:
            self._barrier = link, asyncio.create_task(self._count_replicas(link))
        count = await asyncio.shield(self._barrier[1])
        if isinstance(count, Exception):
            raise StoreUnavailable(str(count))
        if count < 1:
            raise StoreUnavailable("no replica confirmed the write")

    async def _count_replicas(self, link: Link) -> Any:
        async with self._one_barrier_at_a_time:
            if self._barrier and self._barrier[0] is link:
                self._barrier = None
            # WAIT covers only this client's writes, but a script that answered "already applied"
            # vouches for another's. PUBLISH is a write of ours, after both, that stores nothing.
            published = link.send(("PUBLISH", _BARRIER_CHANNEL, ""))
            count = await link.send(("WAIT", 1, _REPLICA_WAIT_MILLISECONDS))
            return published.result() if isinstance(published.result(), Exception) else count


def _call(link: Link, script: Script, args: tuple[Argument, ...]) -> asyncio.Future[Any]:
    """The first call on a link carries the source, so a fresh server keeps the calls' order."""
    if script.sha in link.known_scripts:
        return link.send(("EVALSHA", script.sha, b"0", *args), script.can_wait)
    first_call = link.send(("EVAL", script.source, 0, *args))
    link.known_scripts.add(script.sha)
    return first_call


def _failure(link: Link, error: Exception) -> Exception:
    if not isinstance(error, ResponseError):
        return StoreUnavailable(str(error))
    code, text = error.status_code or "", str(error)
    if not text.startswith(code):
        text = f"{code} {text}"
    if code == "READONLY":
        link.abandon(text)  # The name or the Sentinels may lead to a new primary by now.
    if code == "OOM":
        return RedisFull(f"OOM, its memory is full: {text.removeprefix(code).strip()}")
    if code in _REFUSING_WRITES:
        return WritesRefused(text)
    if code in _SERVER_TROUBLE or any(words in text for words in _PERMISSION_TROUBLE):
        return StoreUnavailable(text)
    return ScriptFailed(text)
