"""Every duration that the bot keeps to, in seconds."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True)
class Timing:
    default_turn: float = 60
    computer_pause: float = 0.1
    # A board waits for computers that pause no longer than this, rather than show them thinking.
    short_pause: float = 3
    # From this turn time on, people put their phones away between moves.
    slow_turn: float = 10 * MINUTE
    # Someone who is taken to be looking has so long to act before they are called.
    attention: float = MINUTE
    # A group's board is brought to the bottom when its mover has not answered for so long,
    # but only so early in a turn: later they have put their phone away.
    lift: float = 15
    lifting_ends: float = 2 * MINUTE
    idle_lobby: float = 15 * MINUTE
    paused_table: float = DAY
    idle_game: float = 7 * DAY
    # Telegram itself drops a press that has waited this long.
    stale_message: float = 150
    # Long enough to learn that a new supergroup is an old group.
    greeting_pause: float = 2
    # A question that /night leads to waits so long, to stand below the sign-up.
    question_pause: float = 2
    reply_life: float = 2 * MINUTE
    # Replies that have waited so long for a group's allowance share one message.
    reply_patience: float = 1
    # Telegram may hold a write for 8 seconds and then make it. Giving up sooner would post twice.
    write_timeout: float = 12
    # A write must end, and its permit be waited for, well within the lease on its delivery.
    lease: float = 17
    deadline_lease: float = 10
    first_retry: float = 0.5
    longest_retry: float = 30
    # When no worker's clock has run for this long, every player gets a fresh turn.
    outage: float = 3
    # During an upgrade, another worker may know what this one does not. It has so long to come.
    foreign_grace: float = 15
    # How often a worker looks for trouble, and the shortest outage that the owner is told of.
    watch: float = 2
    told_outage: float = 10
    # From the start to the first daily backup.
    first_backup: float = 5
    # Where days and weeks begin.
    time_zone: str = "UTC"

    def day_of(self, moment: float) -> int:
        return datetime.fromtimestamp(moment, ZoneInfo(self.time_zone)).toordinal()

    def week_of(self, moment: float) -> int:
        """Weeks begin on Monday."""
        return (self.day_of(moment) - 1) // 7
