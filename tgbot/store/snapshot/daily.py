"""The process that makes one daily backup. It reads its order, and prints the file or why not."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from tgbot.store.redis.connection import ScriptFailed, StoreUnavailable
from tgbot.store.snapshot.file import SnapshotError
from tgbot.store.snapshot.folder import BackupFolder

DAYS_KEPT = 7


class Order(msgspec.Struct):
    url: str
    bot_id: int
    folder: str


def main() -> None:
    # As Ctrl-C would, so that the draft and the copies in Redis are cleared away.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(AttributeError, OSError):
        os.nice(10)
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    folder = BackupFolder(Path(order.folder), order.bot_id)
    try:
        print(asyncio.run(folder.add(order.url, keep=DAYS_KEPT, spare=DAYS_KEPT * 86400 - 3600)))
    except SnapshotError as error:
        sys.exit(str(error))
    except (StoreUnavailable, ScriptFailed) as error:
        sys.exit(f"Redis cannot be used ({error}).")


if __name__ == "__main__":
    main()
