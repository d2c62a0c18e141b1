"""A durable Redis of the bot's own, for operators who have not named one.

Two file locks say who is alive, since the kernel releases a lock however its holder dies: the
bot holds `bot.lock`, and the server inherits `redis.lock`. A held `redis.lock` beside a free
`bot.lock` is a server that a killed bot left behind.
"""

import asyncio
import hashlib
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from math import inf
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from tgbot.store.disk import cause_of, why_unwritable
from tgbot.store.redis.connection import Connection, Script, StoreUnavailable
from tgbot.store.redis.rewriting import rewrite_journal
from tgbot.store.server import journal
from tgbot.store.server.program import OTHER_WAYS, PrivateRedisError, find_server

__all__ = ["DataFolderInUse", "PrivateRedisError", "private_redis", "private_url"]

_LONGEST_SOCKET_PATH = 100  # 104 bytes on macOS, 108 on Linux
_START_SECONDS = 120
_STOP_SECONDS = 15
_SOCKET_SECONDS = 3
_POLL_SECONDS = 0.02
_WATCH_SECONDS = 0.5
_RESTARTS = 5
_LONGEST_PAUSE = 5
_PING = Script("return 1")
_CONFIGURATION = {
    "port": "0",
    "unixsocketperm": "600",
    "pidfile": "redis.pid",
    "logfile": "redis.log",
    "loglevel": "warning",
    "save": "",
    "appendonly": "yes",
    "appendfsync": "always",
    # Plain commands load into any Redis or Valkey; their snapshot formats have drifted apart.
    "aof-use-rdb-preamble": "no",
    # Redis would cut a torn end off without keeping a copy.
    "aof-load-truncated": "no",
    "maxmemory-policy": "noeviction",
    # A table's hash is then one block of memory, and a fifth smaller.
    "hash-max-listpack-value": "2048",
    # So that it can be given its folder anew, should that be deleted.
    "enable-protected-configs": "local",
}

log = logging.getLogger(__name__)


class DataFolderInUse(PrivateRedisError):  # noqa: N818
    def __init__(self, folder: Path, pid: str) -> None:
        self.pid = pid
        super().__init__(
            f"Another tgbot (process {pid or 'unknown'}) is using the data folder {folder}. "
            "Stop it, or give this one a TGBOT_DATA_DIR of its own."
        )


@asynccontextmanager
async def private_redis(
    data_dir: Path,
    proxy: str | None = None,
    *,
    give_up: Callable[[], None] = lambda: None,
    over_damage: bool = False,
) -> AsyncIterator[str]:
    """Keep a server running on `data_dir`, and give its URL. Raises PrivateRedisError.

    If the server cannot be kept, `give_up` is called, and the error follows when the block ends.
    With `over_damage`, data that cannot be loaded is moved aside, and back if the block fails.
    """
    if sys.platform == "win32":
        raise PrivateRedisError(f"The bot cannot run a Redis of its own on Windows. {OTHER_WAYS}")
    folder = await asyncio.to_thread(data_dir.resolve)
    with _claim(folder):
        server, damaged = _Server(folder, proxy), None
        try:
            try:
                await server.ensure_running()
            except journal.DamagedData:
                if not over_damage:
                    raise
                damaged = journal.move_aside(folder)
                await server.ensure_running()
            async with _watched(server, folder, give_up):
                yield private_url(folder)
        except BaseException:
            if damaged:
                await server.stop()
                journal.move_back(damaged)
            raise
        finally:
            await server.stop()
        if damaged:
            log.warning("The damaged data is now in %s", damaged)


@asynccontextmanager
async def _watched(
    server: "_Server", folder: Path, give_up: Callable[[], None]
) -> AsyncIterator[None]:
    # Held open, since a socket that has been deleted takes no new callers.
    async with Connection(private_url(folder), _START_SECONDS) as line:
        with suppress(StoreUnavailable):
            await line.run(_PING)
        watcher = asyncio.create_task(server.keep_running(line))
        watcher.add_done_callback(lambda task: None if task.cancelled() else give_up())
        try:
            yield
        finally:
            watcher.cancel()
            await asyncio.wait([watcher])
            if server.has_lost_its_files():
                await _rescue(server, line, folder)
            if not watcher.cancelled():
                watcher.result()


async def _rescue(server: "_Server", line: Connection, folder: Path) -> None:
    """The server's memory is the only copy, so it runs on until it has written all of it again."""
    deleted, is_clear = f"The data in {folder} was deleted or replaced while the bot ran", False
    while True:
        try:
            await asyncio.to_thread(folder.mkdir, mode=0o700, parents=True, exist_ok=True)
            if not is_clear and any((folder / journal.FOLDER).glob("*")):
                log.warning("What was found there is now in %s", journal.move_aside(folder))
            is_clear = True
            await line.command("CONFIG", "SET", "dir", bytes(folder))
            await rewrite_journal(line)
            server.files.forget()
            if server.has_lost_its_files():
                raise OSError("it was deleted again")
        except (OSError, StoreUnavailable) as error:
            try:
                await line.run(_PING)
            except StoreUnavailable:
                raise PrivateRedisError(f"{deleted}, and is lost. Restore a backup.") from None
            log.error(
                "%s, and is now only in memory. Do not kill the bot or Redis. Writing it back "
                "failed, and is tried again: %s",
                deleted,
                why_unwritable(folder) or error,
            )
            await asyncio.sleep(_LONGEST_PAUSE)
        else:
            raise PrivateRedisError(
                f"{deleted}. Games, standings and preferences have been written back from memory, "
                "but not any backups that were kept there. Start the bot again."
            )


def private_url(data_dir: Path) -> str:
    return "unix://" + quote(str(_socket_path(data_dir.resolve())))


def _socket_path(folder: Path) -> Path:
    path = folder / "redis.sock"
    if len(bytes(path)) <= _LONGEST_SOCKET_PATH:
        return path
    # Not TMPDIR: that may be long as well, and may differ for the bot that adopts the server.
    digest = hashlib.sha256(bytes(folder)).hexdigest()[:16]
    return Path(f"/tmp/tgbot-{os.getuid()}-{digest}/redis.sock")


def _try_lock(file: TextIO) -> bool:
    import fcntl  # Windows has none, and must still import this module.

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_running(pid: int) -> bool:
    try:
        if pid:
            os.kill(pid, 0)
    except OSError:
        return False
    return bool(pid)


@contextmanager
def _claim(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "bot.lock").open("a+")
    except OSError as error:
        raise PrivateRedisError(
            f"The data folder {folder} cannot be used ({cause_of(error)}). "
            "Set TGBOT_DATA_DIR to a folder that this user may write to."
        ) from None
    with lock:
        if not _try_lock(lock):
            lock.seek(0)
            raise DataFolderInUse(folder, lock.read().strip())
        lock.truncate(0)
        # On a full disk the data can still be read.
        with suppress(OSError):
            os.write(lock.fileno(), b"%d\n" % os.getpid())
        yield


class _Server:
    def __init__(self, folder: Path, proxy: str | None) -> None:
        self._folder = folder
        self._proxy = proxy
        self._socket = _socket_path(folder)
        self._process: subprocess.Popen[bytes] | None = None
        self._adopted = 0
        self.files = journal.HeldFiles(folder)

    async def ensure_running(self) -> None:
        await self._adopt_or_start()
        self.files.forget()
        # The first look takes hold of them.
        self.files.are_lost()

    async def _adopt_or_start(self) -> None:
        if self._is_alive():
            if await self._becomes_ready(_SOCKET_SECONDS) and await self._is_set_up_as_ours():
                with suppress(OSError, ValueError):
                    self._adopted = int((self._folder / "redis.pid").read_text())
                log.info("Adopted the private Redis", extra={"folder": str(self._folder)})
                return
            await self.stop()
        while not await self._start():
            if self._is_alive() or not await asyncio.to_thread(journal.mend, self._folder):
                raise PrivateRedisError(f"The private Redis did not start. {self._last_words()}")
        log.info("Started the private Redis", extra={"folder": str(self._folder)})

    async def _is_set_up_as_ours(self) -> bool:
        """One that an earlier release has left may not be."""
        with suppress(StoreUnavailable):
            async with Connection(private_url(self._folder)) as connection:
                name = "enable-protected-configs"
                _, value = await connection.command("CONFIG", "GET", name)
                return bool(value.decode() == _CONFIGURATION[name])
        return False

    async def _start(self) -> bool:
        program = await find_server(self._proxy)
        try:
            self._spawn(program)
        except OSError as error:
            raise PrivateRedisError(f"The private Redis could not start: {error}") from None
        return await self._becomes_ready(socket_seconds=_START_SECONDS)

    def has_lost_its_files(self) -> bool:
        return self.files.are_lost() and self._is_alive()

    async def keep_running(self, line: Connection) -> None:
        """Returns, or raises, only when the server cannot be kept."""
        failures, pause, started = 0, 0.0, -inf
        while True:
            await asyncio.sleep(_WATCH_SECONDS * 2**failures)
            if self.has_lost_its_files():
                return
            if self._is_alive() and self._socket.exists():
                continue
            # A folder that is being deleted loses its files one by one.
            await asyncio.sleep(_WATCH_SECONDS / 5)
            if self.has_lost_its_files():
                return
            await self._await_room()
            log.error("The private Redis has gone; starting it again. %s", self._last_words())
            # One that keeps dying is started ever more rarely.
            has_lasted = time.monotonic() - started > _LONGEST_PAUSE
            pause = 0 if has_lasted else min(2 * pause or _WATCH_SECONDS, _LONGEST_PAUSE)
            await asyncio.sleep(pause)
            started = time.monotonic()
            try:
                await self.ensure_running()
                await line.run(_PING)
                failures = 0
            except (PrivateRedisError, OSError, StoreUnavailable) as error:
                failures += 1
                if failures == _RESTARTS or isinstance(error, journal.DamagedData):
                    raise PrivateRedisError(str(error)) from None
                log.error("%s", error)

    async def _await_room(self) -> None:
        """Redis exits when it cannot write, and started again it would only exit again."""
        if self._folder.exists() and (why := why_unwritable(self._folder)):
            log.error(
                "The private Redis has stopped, since %s. No game is lost, and play goes on by "
                "itself once there is room.",
                why,
            )
            while self._folder.exists() and why_unwritable(self._folder):  # noqa: ASYNC110
                await asyncio.sleep(_WATCH_SECONDS)

    async def stop(self) -> None:
        # Every answered write is on disk already, so even the second signal loses nothing.
        for stop_signal in (signal.SIGTERM, signal.SIGKILL):
            if self._is_alive():
                self._signal(stop_signal)
            deadline = time.monotonic() + _STOP_SECONDS
            while self._is_alive() and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
        self.files.forget()
        if self._socket.parent != self._folder:
            with suppress(OSError):
                self._socket.parent.rmdir()

    def _spawn(self, program: Path) -> None:
        self._adopted = 0
        self._prepare_socket_folder()
        (self._folder / "redis.pid").unlink(missing_ok=True)
        options = _CONFIGURATION | {"unixsocket": str(self._socket)}
        arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
        with (
            (self._folder / "redis.lock").open("a") as lock,
            (self._folder / "redis.log").open("a") as output,
        ):
            if not _try_lock(lock):
                raise OSError(f"a server that does not answer still holds {lock.name}")
            # Its own session, so that Ctrl-C reaches only the bot, which needs Redis to drain.
            self._process = subprocess.Popen(
                [program, *arguments],
                cwd=self._folder,
                # It will not start in a locale that is not installed.
                env=os.environ | {"LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                umask=0o077,
            )

    def _prepare_socket_folder(self) -> None:
        home = self._socket.parent
        if home != self._folder:
            home.mkdir(mode=0o700, exist_ok=True)
            status = home.lstat()
            if status.st_uid != os.getuid() or status.st_mode & 0o077:
                raise OSError(f"{home} is open to other users; remove it")

    def _is_alive(self) -> bool:
        if self._process:
            if self._process.poll() is None:
                return True
            self._process = None
        try:
            with (self._folder / "redis.lock").open() as lock:
                return not _try_lock(lock)
        except FileNotFoundError:
            return _is_running(self._adopted)

    def _signal(self, number: int) -> None:
        with suppress(OSError, ValueError):
            if self._process:
                self._process.send_signal(number)
            else:
                os.kill(self._adopted or int((self._folder / "redis.pid").read_text()), number)

    async def _becomes_ready(self, socket_seconds: float) -> bool:
        """Wait until the server has loaded its data; less long if it shows no socket at all."""
        started = time.monotonic()
        async with Connection(private_url(self._folder)) as connection:
            while self._is_alive():
                has_socket = self._socket.exists()
                if time.monotonic() - started > (_START_SECONDS if has_socket else socket_seconds):
                    break
                if has_socket:
                    with suppress(StoreUnavailable):
                        return bool(await connection.run(_PING))
                await asyncio.sleep(_POLL_SECONDS)
        return False

    def _last_words(self) -> str:
        if why := why_unwritable(self._folder):
            return f"It seems that {why}."
        path = self._folder / "redis.log"
        lines = path.read_text(errors="replace").strip().splitlines() if path.exists() else []
        lines = [line for line in lines if "overcommit" not in line]
        return f"The end of {path}: {' | '.join(lines[-2:])}"
