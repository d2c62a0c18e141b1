"""The real bot, a real Redis and the stand-in for Telegram, with groups to play in."""

import asyncio
import itertools
import time
from contextlib import AsyncExitStack
from dataclasses import replace
from random import Random

import msgspec

from tests.support.finishing import stored_record
from tests.support.players import buttons_for, mover_on, newest_with, play_to_result
from tgbot.games.interface import Refusal
from tgbot.games.society.model import Pass, Withdraw
from tgbot.i18n.words import words_in
from tgbot.playground.telegram import clean_text
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.screens.screen import plain
from tgbot.service import Tuning, serving
from tgbot.settings import Settings
from tgbot.store.tables import Rejected
from tgbot.tables.timing import Timing
from tgbot.tables.undoing import UNDO_SECONDS

NO_LIMIT = 1_000_000
NAMES = ("Anna", "Борис", "سارا", "Dmitri", "رضا", "Елена", "Farid", "مینا")
QUICK = Timing(
    computer_pause=0, greeting_pause=0.05, question_pause=0.05, first_retry=0.02, outage=30
)
YACHT = 12
RICH_HAND = (15, 14, 13, 12, 11, 10, 5, 4, 3, 2, 1)
_INVISIBLE = dict.fromkeys(map(ord, "\u200c\u200e\u200f\u2068\u2069"))


def readable(text):
    """Without the marks that only set its direction."""
    return clean_text(text).translate(_INVISIBLE).replace("\u00a0", " ")


def says(shown, message, language="en", **values):
    """Whether a message or a pop-up holds this sentence of the catalogs."""
    return readable(plain(words_in(language).say(message, **values))) in readable(shown.text)


def explains(shown, reason, *numbers, game=None, language="en"):
    """Whether a message or a pop-up gives this reason for a refusal."""
    explanation = notices.explain(words_in(language), Refusal(reason, numbers), game)
    return readable(plain(explanation)) in readable(shown.text)


class Stage:
    def __init__(self, telegram, redis_server):
        self.telegram = telegram
        self.redis_server = redis_server
        self.redis = redis_server.client(decode_responses=True)
        self.prefix = f"tgbot:{telegram.bot.id}:"
        self.settings = Settings(
            token=telegram.token,
            api_url=telegram.url,
            redis_url=redis_server.url,
            language="en",
            group_rate=NO_LIMIT,
            private_rate=NO_LIMIT,
            total_rate=NO_LIMIT,
        )
        self.timing = QUICK
        self.second = 1.0
        self.skipped = 0.0
        # How far the bot's clock is ahead of the true time.
        self.skew = 0.0
        self.tap_guard = 0
        self.service = None
        self._seeds = itertools.count(1)
        self._running = AsyncExitStack()

    def now(self):
        return time.time() + self.skipped

    def calendar(self):
        return self.now() - self.skew

    async def start(self, settings=None, **timing):
        """Start the bot, or start it again with other settings and durations."""
        await self.stop()
        self.settings = replace(self.settings, **(settings or {}))
        self.timing = replace(self.timing, **timing)
        # With no reading stored, the shared clock takes the stage's, skips and all.
        self.redis.delete(self.prefix + "clock")
        tuning = Tuning(
            timing=self.timing,
            second=self.second,
            clock=self.now,
            calendar=self.calendar,
            tap_guard=self.tap_guard,
            new_seed=self._seeds.__next__,
            chance=Random(0),
        )
        self.service = await self._running.enter_async_context(serving(self.settings, tuning))

    async def stop(self):
        await self._running.aclose()
        self.service = None

    async def until(self, condition, seconds=20):
        return await self.telegram.until(condition, seconds)

    async def settle(self):
        """Wait until the bot has dealt with every update and owes no chat anything."""
        await self.telegram.acknowledged(20)
        async with asyncio.timeout(20):
            while self.redis.zcard(self.prefix + "owed") or len(self.service.courier.tasks):  # noqa: ASYNC110
                await asyncio.sleep(0.003)

    async def pass_time(self, seconds):
        """Move the bot's clock on, with no outage, and wait until all that fell due is done."""
        self.redis.hset(self.prefix + "pulse", "at", self.now() + seconds)
        self.skipped += seconds
        moment, clocks = self.now(), self.service.deadlines.pump
        clocks.alarm.set(moment)
        await self.until(
            lambda: not self._due_by(moment) and not self._leased() and not clocks.tasks
        )

    def _leased(self):
        """A table that has just been claimed is due again exactly a lease from then."""
        expiry = self.now() + self.timing.deadline_lease
        queues = (self.prefix + name for name in ("due", "contests"))
        return any(self.redis.zcount(each, expiry - 0.3, expiry) for each in queues)

    def _due_by(self, moment):
        queues = ("due", "owed", "contests")
        return any(self.redis.zcount(self.prefix + name, 0, moment) for name in queues)

    async def skip(self, seconds):
        """The same, from a settled chat to a settled chat."""
        await self.settle()
        await self.pass_time(seconds)
        await self.settle()

    async def outwait_undo(self):
        """What a typed /stop or /leave has ended is kept until it can no longer be undone."""
        await self.skip(UNDO_SECONDS + 1)

    @property
    def stored_keys(self):
        return {key.removeprefix(self.prefix) for key in self.redis.scan_iter()}

    def writes_to(self, chat, since=0):
        methods = ("sendMessage", "editMessageText", "sendPhoto")
        calls = self.telegram.calls[since:]
        return [c for c in calls if c.method in methods and c.params.get("chat_id") == chat.id]

    async def party(self, size=3, language="en", kind="group", names=NAMES, started=True):
        """A group that has the bot. Its admin does not play."""
        if self.service is None:
            await self.start()
        people = [self.telegram.add_person(name) for name in names[:size]]
        admin = self.telegram.add_person("Admin")
        chat = self.telegram.add_group("Friends", people, [admin], kind)
        party = Party(self, chat, people, admin)
        self.telegram.add_bot(chat, admin)
        for person in people if started else ():
            self.telegram.say(person, self.telegram.private_chat(person), "/start")
        await self.settle()
        if language != self.settings.language:
            await party.say(admin, f"/lang {language}")
        return party

    async def solo(self, language="en"):
        if self.service is None:
            await self.start()
        person = self.telegram.add_person(NAMES[0])
        party = Party(self, self.telegram.private_chat(person), [person], person)
        await party.say(person, f"/lang {language}")
        return party


class Party:
    """People in one chat or topic. Each action returns once the bot has finished with it."""

    def __init__(self, stage, chat, people, admin, topic=None):
        self.stage = stage
        self.telegram = stage.telegram
        self.chat = chat
        self.people = people
        self.admin = admin
        self.topic = topic

    def in_topic(self, topic):
        return Party(self.stage, self.chat, self.people, self.admin, topic)

    def in_another_group(self, title):
        telegram = self.stage.telegram
        chat = telegram.add_group(title, self.people, [self.admin])
        party = Party(self.stage, chat, self.people, self.admin)
        telegram.add_bot(chat, self.admin)
        return party

    async def say(self, person, text, chat=None, **options):
        """Returns what the bot sent to that chat afterwards, but for a board that it dug out."""
        chat = chat or self.chat
        options.setdefault("topic", self.topic if chat is self.chat else None)
        before = self.board if chat.kind != "private" else None
        said = self.telegram.say(person, chat, text, **options)
        is_deep = before and before not in chat.messages[-4:]
        await self.stage.settle()
        sent = [message for message in chat.messages if message.id > said.id and message.from_bot]
        dug_out = is_deep and self.board and before is not self.board
        return [
            each for each in sent if not (dug_out and each is self.board and "/board" not in text)
        ]

    async def whisper(self, person, text, **options):
        return await self.say(person, text, self.private(person), **options)

    async def tap(self, person, message, button):
        answer = await self.telegram.press(person, message, button).answered()
        await self.stage.settle()
        return answer

    async def press(self, person, kind, message=None, **fields):
        message = message or newest_with(self.chat, kind, self.topic, **fields)
        return await self.tap(person, message, buttons_for(message, kind, **fields)[0])

    async def set_up(self, person, kind, message=None, **fields):
        """Press a button under a lobby's ⚙️, and turn back."""
        message = message or newest_with(self.chat, intents.ShowOptions, self.topic)
        await self.press(person, intents.ShowOptions, message, shown=True)
        answer = await self.press(person, kind, message, **fields)
        await self.press(person, intents.ShowOptions, message, shown=False)
        return answer

    async def play_in_private(self, person):
        """Press 🎮 on the hand, which then has the buttons to move by."""
        await self.press(person, intents.SendHand, self.hand(person))
        return self.hand(person)

    async def confirm(self, person, kind, message=None):
        """Press a button that asks first, and say yes."""
        await self.press(person, kind, message)
        return await self.press(person, intents.Confirmation, user=person.id, yes=True)

    async def move(self, person, move, message=None):
        """Press the button that makes this move."""
        move = {Pass(): Pass(ahead=True), Withdraw(): Withdraw(only_order=True)}.get(move, move)
        return await self.press(person, intents.Play, message, move=written(move))

    async def lobby(self, game, computers=0):
        await self.say(self.people[0], f"/{game}")
        for person in self.people[1:]:
            await self.press(person, intents.Join)
        for _ in range(computers):
            await self.press(self.people[0], intents.AddComputer)

    async def begin(self, game, computers=0, **state):
        """With `state`, the deal is replaced by one that the test knows."""
        await self.lobby(game, computers)
        await self.press(self.people[0], intents.Begin)
        if state:
            await self.rig(**state)

    async def tamper(self, change):
        """Store a table that no command would lead to."""
        service = self.stage.service
        loaded = await service.courier.tables.load(self.table_id)
        record = msgspec.structs.replace(loaded.record, table=change(loaded.table))
        if await service.commits.save(record, loaded, mark=0) is Rejected.CONFLICT:
            await self.tamper(change)

    @staticmethod
    def rigging(**fields):
        swap = msgspec.structs.replace
        return lambda table: swap(table, state=swap(table.state, **fields))

    async def rig(self, **fields):
        await self.tamper(self.rigging(**fields))
        await self.stage.settle()

    async def auction(self, *hands):
        """High Society with these hands; the first person is banker, and the yacht is up."""
        lots = (YACHT, *(lot for lot in range(16) if lot != YACHT))
        hands = hands or [RICH_HAND] * len(self.people)
        await self.begin("society", banker=0, turn=0, lots=lots, hands=tuple(hands))

    async def deal(self, *hands):
        """1111-9999 with 4 2 3 9 in the centre; the first person moves first."""
        hands = hands or [(5, 8, 7, 2)] * len(self.people)
        dealer = len(self.people) - 1
        await self.begin("digits", dealer=dealer, turn=0, centre=(4, 2, 3, 9), hands=tuple(hands))

    async def play(self, **options):
        result = await play_to_result(self.telegram, self.chat, self.topic, **options)
        await self.stage.settle()
        return result

    def private(self, person):
        return self.telegram.private_chat(person)

    def hand(self, person):
        """The newest message from the bot in their private chat."""
        return next(each for each in reversed(self.private(person).messages) if each.from_bot)

    @property
    def board(self):
        with_menu = (
            message
            for message in reversed(self.chat.messages)
            if message.topic == self.topic
            and buttons_for(message, intents.ShowActions | intents.Begin)
        )
        return next(with_menu, None)

    @property
    def last(self):
        return next(each for each in reversed(self.chat.messages) if each.from_bot and each.text)

    @property
    def mover(self):
        return self.board and mover_on(self.telegram, self.board)

    @property
    def waiting(self):
        """Someone whose turn it is not."""
        return next(person for person in self.people if person is not self.mover)

    @property
    def table_id(self):
        places = self.stage.redis.hgetall(f"{self.stage.prefix}tables:{self.chat.id}")
        here = [id_ for id_, topic in places.items() if topic == str(self.topic or 0)]
        here.sort(key=lambda id_: self.stage.redis.zscore(self.stage.prefix + "aside", id_) or 0)
        return next((id_ for id_ in here if f"table:{id_}" in self.stage.stored_keys), None)

    @property
    def key(self):
        return f"{self.stage.prefix}table:{self.table_id}"

    @property
    def record(self):
        """As stored, or None."""
        return stored_record(self.stage.redis, self.stage.prefix, self.table_id)

    @property
    def table(self):
        record = self.record
        return record and record.table

    @property
    def state(self):
        return self.table.state

    @property
    def revision(self):
        return self.stage.redis.hget(self.key, "rev")


def written(move):
    return msgspec.json.decode(msgspec.json.encode(move))
