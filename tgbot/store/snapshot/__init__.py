"""All of one bot's keys at one instant, in a file that any Redis or Valkey can take back.

Both ways go in small pieces, so neither Redis nor this process feels the size of the whole.
"""

from tgbot.store.snapshot.file import SnapshotError

__all__ = ["SnapshotError"]
