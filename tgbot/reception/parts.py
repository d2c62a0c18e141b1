"""Reception's parts, put together. This is all that a front's handlers can reach."""

from collections.abc import Callable, Collection

from tgbot.hosting.background import Tasks
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.metrics import Metrics
from tgbot.reception.addressing import Addressing
from tgbot.reception.choices import Choices
from tgbot.reception.contests import Contests
from tgbot.reception.gate import Gate
from tgbot.reception.lessons import Lessons
from tgbot.reception.limits import Limits
from tgbot.reception.membership import Membership
from tgbot.reception.nights import Nights
from tgbot.reception.opening import NewTables
from tgbot.reception.playing import Playing
from tgbot.reception.profiles import Profiles
from tgbot.reception.records import Records
from tgbot.reception.rematches import Rematches
from tgbot.reception.seating import Seating
from tgbot.reception.side_tables import SideTables
from tgbot.reception.telegram import Groups, Messenger
from tgbot.reception.typed import TypedMoves
from tgbot.reception.visits import Visits
from tgbot.store.store import Store
from tgbot.tables.timing import Timing


class Reception:
    def __init__(
        self,
        *,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        groups: Groups,
        messenger: Messenger,
        limits: Limits,
        timing: Timing,
        metrics: Metrics,
        tasks: Tasks,
        new_seed: Callable[[], int],
        default_language: str,
        owners: Collection[int],
    ) -> None:
        self.now = store.clock
        self.timing = timing
        self.gate = gate = Gate(store, tables, limits, timing, metrics)
        self.profiles = profiles = Profiles(store.chats, store.clock, default_language)
        self.visits = visits = Visits(store, tables, gate, groups, default_language)
        self.seating = seating = Seating(store, gate, visits, profiles, timing)
        self.playing = Playing(store, gate, visits, seating, new_seed)
        self.typed_moves = TypedMoves(visits, limits, store.clock)
        self.new_tables = new_tables = NewTables(
            store, tables, competitions, gate, visits, seating, profiles, messenger, tasks, timing
        )
        self.rematches = Rematches(store, tables, visits, seating, new_tables, profiles, messenger)
        self.lessons = Lessons(store, visits, new_tables, timing, new_seed)
        self.contests = Contests(
            store, tables, competitions, gate, visits, profiles, metrics, new_seed
        )
        self.nights = Nights(
            store, competitions, gate, visits, seating, profiles, timing, metrics, new_seed
        )
        self.side_tables = SideTables(store, visits, seating, new_tables)
        self.addressing = Addressing(store, visits, self.contests, self.nights, profiles)
        self.choices = Choices(store, tables, competitions, gate, visits, profiles, messenger)
        self.records = Records(store, visits, metrics, owners)
        self.membership = Membership(store, tables, competitions, messenger)
