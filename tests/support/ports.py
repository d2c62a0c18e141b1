"""Ports for the servers that the tests and the tools start.

A port that the system picks can go to another socket before the server binds it, or while the
server is down for a restart. So these lie below those that the system picks from, and all
processes take them in turn from one counter.
"""

import fcntl
import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

HOST = "127.0.0.1"
# Linux picks from 32768 up, and macOS from 49152.
PORTS = range(20_000, 32_000)
_COUNTER = Path(tempfile.gettempdir(), f"tgbot-ports-{os.getuid()}")


def free_port():
    for _ in PORTS:
        port = _next_port()
        with suppress(OSError), socket.create_server((HOST, port)):
            return port
    raise RuntimeError(f"every port in {PORTS} is taken")


def _next_port():
    with _COUNTER.open("a+") as counter:
        fcntl.flock(counter, fcntl.LOCK_EX)
        counter.seek(0)
        turn = (int(counter.read() or 0) + 1) % len(PORTS)
        counter.truncate(0)
        counter.write(str(turn))
    return PORTS[turn]
