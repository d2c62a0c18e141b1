"""A contest of thirty at the default rates, with the bot killed in the middle."""

import asyncio
import signal
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from tests.support.learners import best_on, csv_in, is_result, lesson_in, rows_in
from tests.support.players import link_in, moment_of, move_buttons, newest_with
from tests.support.redis_server import RedisServer
from tgbot.playground.telegram import Button, Message, Person, StandIn
from tgbot.reception import intents
from tools.chaos.workers import hire

PUPILS, DEALS = 30, 5
_ARRIVING_SECONDS = 10
_SECONDS_A_TAP = (0.7, 2)
_KILLED_AFTER = 35
_LEASES_AT_THE_KILL = 4
# A pupil whose tap has been lost waits for ever.
_PATIENCE = 120


@dataclass
class Class:
    telegram: StandIn
    chance: Random
    arriving_seconds: float = _ARRIVING_SECONDS
    # When each wait for a deal or a sum began, and how long it took.
    waits: list[tuple[float, float]] = field(default_factory=list)

    async def take_part(self, pupil: Person, link: str) -> None:
        chat, moment = self.telegram.private_chat(pupil), None

        def news() -> Message | None:
            board = lesson_in(chat)
            fresh = board if board and moment_of(board) != moment else None
            return next(filter(is_result, chat.messages), fresh)

        await asyncio.sleep(self.chance.uniform(0, self.arriving_seconds))
        self.telegram.say(pupil, chat, f"/start {link}")
        while True:
            # From the last tap, whether or not that is ever answered.
            began = time.monotonic()
            board = await chat.changes.until(news, None)
            self.waits.append((began, time.monotonic() - began))
            if is_result(board):
                return
            moment, confirm = moment_of(board), move_buttons(board, "k")
            if cards := move_buttons(board, "c"):
                number, difference = best_on(board)
                keys = [cards.pop(_first_with(cards, digit)) for digit in str(number)]
            else:
                digits = move_buttons(board, "o")
                keys = [digits[_first_with(digits, digit)] for digit in reversed(str(difference))]
            await self._tap(pupil, board, keys + confirm)

    async def _tap(self, pupil: Person, board: Message, buttons: list[Button]) -> None:
        """Nobody waits for an answer. But a key that is taken for a double tap is pressed again."""
        at, last = 0, None
        while at < len(buttons):
            await asyncio.sleep(self.chance.uniform(*_SECONDS_A_TAP))
            if last and last.answer and "double tap" in last.answer.text:
                at -= 1
            last, at = self.telegram.press(pupil, board, buttons[at]), at + 1


def _first_with(buttons: list[Button], digit: str) -> int:
    return next(at for at, button in enumerate(buttons) if button.text.strip("\u200e")[0] == digit)


async def run_contest(folder: Path) -> list[str]:
    with RedisServer(folder / "redis") as redis:
        async with StandIn(True, 0.05) as telegram:
            (bot,) = hire(1, "tgbot", telegram, redis.url, folder, real_pace=True)
            await bot.start()
            try:
                teacher = telegram.add_person("Teacher")
                own = telegram.private_chat(teacher)
                people = [telegram.add_person(f"Pupil {number}") for number in range(PUPILS)]
                members = [teacher, *people]
                group = telegram.add_group("Class", members, kind="supergroup", with_bot=True)
                telegram.say(teacher, own, "/start")
                telegram.say(teacher, group, "/contest")
                link = link_in(await telegram.until(lambda: newest_with(group, intents.EndContest)))
                pupils = Class(telegram, Random(1))
                playing = asyncio.gather(*(pupils.take_part(each, link) for each in people))
                await asyncio.sleep(_KILLED_AFTER)
                # At a bad moment: it holds the leases on several pupils' messages.
                leases = partial(redis.client().hlen, f"tgbot:{telegram.bot.id}:leases")
                await telegram.until(lambda: leases() >= _LEASES_AT_THE_KILL, 20)
                killed = time.monotonic()
                await bot.stop(signal.SIGKILL)
                abandoned = leases()
                await bot.start()
                async with asyncio.timeout(_PATIENCE):
                    await playing
                telegram.say(teacher, group, "/stop")
                await telegram.until(lambda: csv_in(own.messages[-1]), 60)
                rows = rows_in(own.messages[-1])
                await asyncio.sleep(8)
            finally:
                await bot.stop(signal.SIGKILL)
    whole = sum(row[1:5] == [str(DEALS), "0", str(DEALS), str(DEALS)] for row in rows)
    around = [wait for began, wait in pupils.waits if began < killed + 20 and began + wait > killed]
    others = [
        wait for began, wait in pupils.waits if not (began < killed + 20 and began + wait > killed)
    ]
    to_the_group = (call for call in telegram.calls if call.params.get("chat_id") == group.id)
    writes = [call for call in to_the_group if not call.method.startswith("get")]
    return [
        f"Longest wait for a deal or a sum: {max(others):.1f} s",
        f"The same within 20 s of the kill: {max(around):.1f} s",
        f"Deliveries that the kill left behind: {abandoned}",
        f"Writes to the group: {len(writes)}",
        f"Calls refused with 429: {sum(call.status == 429 for call in telegram.calls)}",
        f"Pupils whose every answer is in the report: {whole} of {PUPILS}",
    ]
