"""One chaos run: set up, play while things break, let it settle, and audit."""

import asyncio
import math
import signal
from collections import Counter
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import aiohttp

from tests.support.redis_server import RedisServer, SentinelCluster, wait_until
from tgbot.games import GAMES, LESSON
from tgbot.i18n.language import LANGUAGES
from tgbot.playground.telegram import StandIn
from tgbot.screens.announcements import announcement
from tgbot.screens.drawing import scene_in
from tgbot.screens.voices import Voices
from tgbot.tables.commands import ComputerMoves
from tgbot.tables.events import Ended
from tgbot.tables.model import Ending
from tgbot.tables.record import TableRecord
from tools.chaos import audit
from tools.chaos.audit import Breach, Findings
from tools.chaos.faults import Outage, Saboteur, spoil_telegram
from tools.chaos.groupless import KINDS, Class
from tools.chaos.journal import KEEP_HISTORY, Journal
from tools.chaos.nights import Club, NightPlayers, check_nights
from tools.chaos.on_page import OnPages
from tools.chaos.players import Players
from tools.chaos.restored import play_restored
from tools.chaos.stored import Stored
from tools.chaos.workers import Worker, hire

# Shortens the pauses before the stand-in posts a failed update to a webhook again.
_TIME_SCALE = 0.25
_GAMES_TO_A_ROUND_OF_OUTAGES = 40
_BACKUP_ATTEMPTS = 10


@dataclass(frozen=True)
class Plan:
    """Play goes on until `games` games have begun and all the outages are over.

    `calm` is the number of moves between two outages, and `sizes` the people in each group.
    """

    seed: int = 1
    games: int = 200
    groups: int = 50
    workers: int = 1
    sentinel: bool = False
    break_commit: bool = False
    real_pace: bool = False
    outages: tuple[Outage, ...] = tuple(Outage)
    calm: int = 250
    sizes: tuple[int, ...] = (1, 2, 3, 4, 5, 2, 3, 7, 1, 8)
    kinds: tuple[str, ...] = (
        *("group", "link", "page", "group", "inline", "contest"),
        *("night", "page", "group", "link", "night"),
    )
    patience: float = 120


async def run(plan: Plan, folder: Path) -> Findings:
    """The bots' logs and Redis's files are left in `folder`."""
    async with AsyncExitStack() as stack:
        redis = (SentinelCluster if plan.sentinel else RedisServer)(folder / "redis", *KEEP_HISTORY)
        stack.enter_context(redis)
        journal = stack.enter_context(closing(Journal()))
        telegram = StandIn(time_scale=_TIME_SCALE, record=False, seed=plan.seed)
        await stack.enter_async_context(telegram)
        module = "tools.chaos.broken_commit" if plan.break_commit else "tools.chaos.bot"
        workers = hire(plan.workers, module, telegram, redis.url, folder, plan.real_pace)
        for worker in workers:
            stack.push_async_callback(worker.stop, signal.SIGKILL)
            await worker.start()
        saboteur = Saboteur(redis, workers, journal, Random(plan.seed))
        session = await stack.enter_async_context(aiohttp.ClientSession())
        chaos = _Run(plan, telegram, workers, saboteur, session)
        await chaos.play(backup := folder / "middle.backup")
        await chaos.settle()
        chaos.audit(journal, await saboteur.primary())
        # A run that has failed may have left its chats in any state.
        if not chaos.findings.breaches:
            await play_restored(backup, telegram, chaos.classes, plan.patience, chaos.findings)
        return chaos.findings


class _Run:
    def __init__(
        self,
        plan: Plan,
        telegram: StandIn,
        workers: list[Worker],
        saboteur: Saboteur,
        session: aiohttp.ClientSession,
    ) -> None:
        self.findings = Findings()
        self._plan = plan
        self._telegram = telegram
        self._workers = workers
        self._saboteur = saboteur
        self._session = session
        self._begun = 0
        self._hands_shown = audit.HandsShown()
        telegram.observers.append(self._hands_shown.note)
        self._crowd = [self._players(number) for number in range(plan.groups)]
        self.classes = [each.group for each in self._crowd if isinstance(each.group, Class)]

    def _players(self, number: int) -> Players:
        plan, languages = self._plan, list(LANGUAGES)
        size, language = plan.sizes[number % len(plan.sizes)], languages[number % len(languages)]
        kind = (KINDS | {"page": OnPages, "night": Club})[plan.kinds[number % len(plan.kinds)]]
        group = kind(self._telegram, size, language, Random(f"{plan.seed}:{number}"))
        if isinstance(group, OnPages):
            group.session, group.addresses = self._session, [each.app_url for each in self._workers]
        if isinstance(group, Club):
            return NightPlayers(group, plan.patience, self._saboteur.kill_between_rounds)
        return Players(group, plan.patience)

    async def play(self, backup: Path) -> None:
        plan, saboteur = self._plan, self._saboteur
        rounds = 3 if plan.real_pace else math.ceil(plan.games / _GAMES_TO_A_ROUND_OF_OUTAGES)
        outages = plan.outages * rounds
        calm = plan.calm // 5 if plan.real_pace else plan.calm
        spoil_telegram(self._telegram)
        async with asyncio.TaskGroup() as tasks:
            sabotage = tasks.create_task(saboteur.cause(outages, calm, self._moves))
            tasks.create_task(self._back_up(backup, after_moves=len(outages) * calm / 2))
            if plan.workers > 1:
                tasks.create_task(saboteur.keep_killing())
            games = [self._keep_playing(*each, sabotage) for each in enumerate(self._crowd)]
            await asyncio.wait([tasks.create_task(each) for each in games])
            saboteur.called_off = True
        self._telegram.faults.clear()

    async def _back_up(self, file: Path, after_moves: float) -> None:
        """While the games and the outages go on. One that an outage breaks off is made again."""
        while self._moves() < after_moves and not self._saboteur.called_off:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        for _ in range(_BACKUP_ATTEMPTS):
            if (why_not := await self._workers[0].command("backup", file)) is None:
                return
            self.findings.faults["backups broken off"] += 1
            await asyncio.sleep(1)
        self.findings.breach(Breach.NOT_RESTORED, why_not)

    def _moves(self) -> int:
        return sum(players.moves() for players in self._crowd)

    async def _keep_playing(
        self, number: int, players: Players, sabotage: asyncio.Task[None]
    ) -> None:
        group = players.group
        size = len(group.people)
        games = [game for game in GAMES.values() if size <= game.players[-1]]
        while not group.tables or self._begun < self._plan.games or not sabotage.done():
            self._begun += 1
            game = games[(number + len(group.tables)) % len(games)]
            wanted = max(game.players[0] - size, group.chance.choice((0, 0, 1, 3)))
            try:
                name = LESSON.name if isinstance(group, Class) else game.name
                await players.play(name, min(wanted, game.players[-1] - size))
            except TimeoutError:
                last = [each.text for each in group.chats_told()[0].messages[-1:]]
                self.findings.breach(Breach.STUCK, f"tables {group.tables}; last seen: {last}")
                return
        try:
            await asyncio.wait_for(group.finish(), self._plan.patience)
        except TimeoutError:
            self.findings.breach(Breach.STUCK, f"tables {group.tables}: the end was never shown")

    async def settle(self) -> None:
        """Give the bot time to finish its deliveries and clear its tables away, then stop it."""
        patience = self._plan.patience
        stored = Stored(await self._saboteur.primary(), self._telegram.bot.id)
        with suppress(TimeoutError):
            await self._telegram.acknowledged(patience)
            await asyncio.to_thread(
                wait_until, lambda: not stored.left_over(), "all is tidy", patience
            )
        for worker in self._workers:
            await worker.stop(signal.SIGTERM)

    def audit(self, journal: Journal, server: RedisServer) -> None:
        findings, stored = self.findings, Stored(server, self._telegram.bot.id)
        histories = {history[0].table.id: history for history in journal.histories()}
        audit.check_openings(histories.values(), findings)
        self._hands_shown.check(
            (each.table for all_ in histories.values() for each in all_), findings
        )
        for players in self._crowd:
            self._audit_group(players, histories, stored)
            findings.faults += players.presses_at_once
        for key in stored.left_over():
            findings.breach(Breach.LEFT_OVER, key)
        for worker in self._workers:
            findings.logged_errors += worker.logged_errors()
            for bad_exit in worker.bad_exits:
                findings.breach(Breach.BAD_EXIT, bad_exit)
        findings.faults += self._saboteur.struck + self._telegram.faults.struck

    def _audit_group(
        self, players: Players, by_id: dict[str, list[TableRecord]], stored: Stored
    ) -> None:
        findings, group, attempts = self.findings, players.group, players.attempts()
        finished = []
        for table_id in players.group.tables:
            history = by_id.get(table_id, [])
            tried = [attempt for attempt in attempts if attempt.table == table_id]
            log = stored.log(table_id)
            commands = [entry.command for entry in log.entries] if log else []
            runs = [each.moves for each in commands if isinstance(each, ComputerMoves)]
            refusals = audit.refusals_in_hands(history)
            audit.replay([record.table for record in history], tried, runs, findings, refusals)
            if history and (last := history[-1]).table.ending is Ending.FINISHED:
                finished.append(last)
                audit.check_log(log, last.table, findings)
        findings.games += Counter(
            f"{each.table.game} ({each.table.home.__struct_config__.tag})" for each in finished
        )
        if isinstance(group, OnPages):
            findings.faults["presses on a live page"] += group.page_presses
            for table, user, cards in group.hands_shown:
                held = (each.table for each in by_id[table] if each.table.state)
                if all(each.state.hands[each.seat_of(user)] != cards for each in held):
                    findings.breach(Breach.LEAKED, f"table {table}: a page showed {cards}")
        if isinstance(group, Club):
            check_nights(group, [history[-1].table for history in by_id.values()], findings)
        if isinstance(group, Class):
            made = sorted(tuple(m.beyond for m in each.table.state.marks) for each in finished)
            if (reported := group.scores_reported()) != made:
                findings.breach(Breach.MISCOUNTED, f"reports have {reported}, and tables {made}")
        for chat in group.chats_told():
            shown_here = (each for each in finished if group.hears(each, chat))
            owed = [self._result(record, chat.id) for record in shown_here]
            audit.check_announcements(owed, [message.html for message in chat.messages], findings)
        counted = {}
        for chat_id in {each.id for each in (*group.chats_told(), *group.people)}:
            counted |= stored.standings(chat_id)
        audit.check_standings([record.table for record in finished], counted, findings)

    def _result(self, record: TableRecord, chat: int) -> str:
        voices = Voices(self._telegram.bot_username, "en")
        screen = announcement(
            scene_in(voices, record, record.venue_in(chat) or record.board), Ended()
        )
        assert screen is not None
        return screen.text
