"""All of one bot's storage."""

from tgbot.store.budgets import BudgetStore, Rates
from tgbot.store.chats import ChatStore
from tgbot.store.competitions import CompetitionStore
from tgbot.store.controls import ControlStore
from tgbot.store.jobs import JobStore
from tgbot.store.keyspace import Keyspace
from tgbot.store.learners import LearnerStore
from tgbot.store.logs import LogStore
from tgbot.store.mail import MailStore
from tgbot.store.standings import StandingStore
from tgbot.store.tables import TableStore
from tgbot.store.taps import TapStore
from tgbot.store.upkeep import UpkeepStore


class Store:
    def __init__(self, keys: Keyspace, rates: Rates) -> None:
        self.clock = keys.clock
        self.tables = TableStore(keys)
        self.logs = LogStore(keys)
        self.taps = TapStore(keys)
        self.jobs = JobStore(keys)
        self.budgets = BudgetStore(keys, rates)
        self.controls = ControlStore(keys, rates)
        self.competitions = CompetitionStore(keys, rates)
        self.learners = LearnerStore(keys)
        self.mail = MailStore(keys)
        self.chats = ChatStore(keys)
        self.standings = StandingStore(keys)
        self.upkeep = UpkeepStore(keys)
