"""Real Redis servers on loopback, for the tests, the chaos run and the benchmark."""

import asyncio
import functools
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.ports import HOST, free_port
from tgbot.store.server.program import find_server


@functools.cache
def server_program():
    # In a thread, since the caller may be inside an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, find_server()).result()


def wait_until(condition, what, seconds=60):
    """Give the first true result of `condition`; a Redis error counts as "not yet"."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(redis.RedisError):
            if result := condition():
                return result
        time.sleep(0.02)
    raise TimeoutError(f"waited {seconds} s in vain until {what}")


class RedisServer:
    """A durable server. Use it in a `with`, or call `start` and `stop`.

    `extra_args` override the defaults: `RedisServer(folder, "--appendonly", "no")`.
    """

    def __init__(self, folder, *extra_args, password=None, program=None):
        self.folder = Path(folder).absolute()
        self.port = free_port()
        self.password = password
        self._extra_args = [str(argument) for argument in extra_args]
        self._program = program
        self._process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def url(self):
        login = f":{self.password}@" if self.password else ""
        return f"redis://{login}{HOST}:{self.port}/0"

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    def client(self, **options):
        defaults = {"password": self.password, "protocol": 2, "retry": Retry(NoBackoff(), 0)}
        return redis.Redis(HOST, self.port, **defaults | options)

    def configure(self, *lines):
        """Replace the configuration file, which is read at the next start."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "redis.conf").write_text("\n".join(lines) + "\n")

    def start(self):
        """Start, on the same port and with the same data as before, and wait until it answers."""
        if self.running:
            return self
        self.folder.mkdir(parents=True, exist_ok=True)
        # The file is where Sentinel makes a server remember its role.
        (self.folder / "redis.conf").touch()
        with (self.folder / "redis.log").open("a") as log:
            self._process = subprocess.Popen(
                [self._program or server_program(), self.folder / "redis.conf", *self._arguments()],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        with self.client() as client:
            wait_until(lambda: not self.running or client.ping(), "Redis answers")
        if not self.running:
            raise RuntimeError((self.folder / "redis.log").read_text())
        return self

    def stop(self):
        self._end(signal.SIGTERM)

    def kill(self):
        self._end(signal.SIGKILL)

    def restart(self):
        """As after a crash: kill -9, then start from what is on disk."""
        self.kill()
        self.start()

    def freeze(self):
        """Keep connections open but answer nothing, like a server behind a broken network."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def _arguments(self):
        login = ["--requirepass", self.password, "--masterauth", self.password]
        return [
            *("--bind", HOST, "--port", str(self.port), "--save", ""),
            *("--appendonly", "yes", "--appendfsync", "always", "--repl-diskless-sync-delay", "0"),
            *("--hash-max-listpack-value", "2048"),
            *(login if self.password else ()),
            *self._extra_args,
        ]

    def _end(self, number):
        if self.running:
            self._process.send_signal(number)
            self.thaw()
            self._process.wait(60)


class SentinelServer(RedisServer):
    def _arguments(self):
        return ["--sentinel", "--bind", HOST, "--port", str(self.port), *self._extra_args]


class SentinelCluster:
    """A primary, two replicas and three Sentinels. Use it in a `with`, or `start` and `stop`."""

    SERVICE = "tgbot"

    def __init__(self, folder, *extra_args, password=None, sentinel_password=None):
        folder = Path(folder)
        self.servers = [
            RedisServer(folder / f"server{n}", *extra_args, password=password) for n in range(3)
        ]
        self.sentinels = [
            SentinelServer(folder / f"sentinel{n}", password=sentinel_password) for n in range(3)
        ]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        password, sentinel_password = self.servers[0].password, self.sentinels[0].password
        login = f":{password}@" if password else ""
        hosts = ",".join(f"{HOST}:{sentinel.port}" for sentinel in self.sentinels)
        query = f"?sentinel_password={sentinel_password}" if sentinel_password else ""
        return f"redis+sentinel://{login}{hosts}/{self.SERVICE}{query}"

    @property
    def primary(self):
        """The running server that all running Sentinels name; waits out a failover."""
        return wait_until(self._agreed_primary, "the Sentinels agree on a primary", 120)

    def client(self, **options):
        return self.primary.client(**options)

    def start(self):
        first, *replicas = self.servers
        try:
            first.start()
            for replica in replicas:
                replica.configure(f"replicaof {HOST} {first.port}")
                replica.start()
            self._await_replicas(first)
            for sentinel in self.sentinels:
                sentinel.configure(*self._sentinel_configuration(sentinel))
                sentinel.start()
            wait_until(self._sentinels_know_everyone, "the Sentinels have met")
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self):
        for server in (*self.sentinels, *self.servers):
            server.kill()

    def kill_primary(self):
        """kill -9 the primary and return it, without waiting for the failover."""
        primary = self.primary
        primary.kill()
        return primary

    def revive(self):
        """Wait for the failover, start whatever is dead, and wait until it has caught up."""
        primary = self.primary
        for server in self.servers:
            if not server.running:
                server.configure(f"replicaof {HOST} {primary.port}")
                server.start()
        self._await_replicas(primary)
        wait_until(self._sentinels_know_everyone, "the Sentinels see both replicas")

    def _sentinel_configuration(self, sentinel):
        first = self.servers[0]
        yield f"sentinel monitor {self.SERVICE} {HOST} {first.port} 2"
        yield f"sentinel down-after-milliseconds {self.SERVICE} 1500"
        yield f"sentinel failover-timeout {self.SERVICE} 4000"
        if first.password:
            yield f"sentinel auth-pass {self.SERVICE} {first.password}"
        if sentinel.password:
            yield f"requirepass {sentinel.password}"

    def _ask_sentinels(self, question):
        for sentinel in self.sentinels:
            if sentinel.running:
                with sentinel.client() as client:
                    yield question(client, self.SERVICE)

    def _agreed_primary(self):
        ports = {view["port"] for view in self._ask_sentinels(redis.Redis.sentinel_master)}
        return next((s for s in self.servers if s.running and ports == {s.port}), None)

    def _sentinels_know_everyone(self):
        views = self._ask_sentinels(redis.Redis.sentinel_master)
        return all(view["num-other-sentinels"] == 2 for view in views) and all(
            [replica["flags"] for replica in replicas] == ["slave", "slave"]
            for replicas in self._ask_sentinels(redis.Redis.sentinel_slaves)
        )

    def _await_replicas(self, primary):
        with primary.client() as client:
            wait_until(
                lambda: client.publish("ready", "") == 0 and client.wait(2, 200) == 2,
                "both replicas follow",
            )
