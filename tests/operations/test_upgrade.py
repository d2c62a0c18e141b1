"""What each release left behind carries on under this code."""

import io
import json
import subprocess
import sys

import openpyxl
import pytest

from tests.operations.helpers import until
from tests.operations.test_command import webhook
from tests.support.learners import best_on, csv_in, deal_on, lesson_in, rows_in
from tests.support.players import (
    REMATCH,
    buttons_for,
    link_in,
    move_buttons,
    mover_on,
    newest_with,
    play_to_result,
)
from tests.support.redis_server import RedisServer
from tgbot.reception import intents
from tools.chaos.answers import Verdict, verdict_of
from tools.release import RELEASES, install_release, is_in_history

PATIENCE = 60
PUBLIC = ("tgbot.games", "tgbot.i18n", "tgbot.playground.telegram", "tgbot.settings", "tgbot.cli")
# What a game's screens may use: whole modules, and of others these names.
SCREENS = {
    "tgbot.screens.chart": None,
    "tgbot.screens.scene": None,
    "tgbot.screens.screen": None,
    "tgbot.screens.games": ("GameScreens", "SCREENS", "Extras"),
    "tgbot.screens.intents": ("Browse", "ANY_SEAT"),
    "tgbot.screens.menus": ("COMMANDS",),
}
LIST_NAMES = f"""
import importlib, inspect, json, pkgutil
modules = [importlib.import_module(name) for name in {PUBLIC}]
for package in [each for each in modules if hasattr(each, "__path__")]:
    for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        modules.append(importlib.import_module(found.name))
names, screens = [], {SCREENS}
for module in [*modules, *map(importlib.import_module, screens)]:
    only = screens.get(module.__name__)
    for name, value in vars(module).items():
        home = getattr(value, "__module__", "tgbot") if callable(value) else "tgbot"
        if only and name not in only:
            continue
        if name[0] != "_" and home.startswith("tgbot") and not inspect.ismodule(value):
            names.append(f"{{module.__name__}}.{{name}}")
            members = dir(value) if inspect.isclass(value) else ()
            names += [f"{{module.__name__}}.{{name}}.{{m}}" for m in members if m[0] != "_"]
print(json.dumps(names))
"""


# One worker for each release, so that it is installed once.
@pytest.fixture(
    scope="session",
    params=[pytest.param(each, marks=pytest.mark.xdist_group(each)) for each in RELEASES],
)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def released(tmp_path_factory, release):
    """The setting that makes a command run the release."""
    if not is_in_history():
        pytest.skip(f"this clone's history lacks {release}")
    return {"PYTHONPATH": str(install_release(tmp_path_factory.mktemp("release"), release))}


@pytest.fixture
def redis(tgbot, tmp_path):
    with RedisServer(tmp_path / "redis") as server:
        tgbot.settings["TGBOT_REDIS_URL"] = server.url
        yield server.client(decode_responses=True)


def formats_in(redis):
    return {redis.hget(key, "format") for key in redis.keys("tgbot:*:table:*")} - {None}


class Group:
    def __init__(self, telegram):
        self.telegram = telegram
        self.people = [telegram.add_person(name) for name in ("Анна", "Борис", "سارا")]
        self.chat = telegram.add_group("Friends", self.people, with_bot=True)

    async def say(self, text, person=None):
        self.telegram.say(person or self.people[0], self.chat, text)
        await self.telegram.acknowledged(PATIENCE)

    async def shows(self, kind):
        return await self.telegram.until(lambda: newest_with(self.chat, kind), PATIENCE, self.chat)

    async def lobby(self, game):
        await self.say(f"/{game}")
        for person in self.people[1:]:
            await self.say("/join", person)
        await self.shows(intents.Begin)

    async def begin(self, game):
        await self.lobby(game)
        await self.say("/begin")
        return await self.shows(intents.Play)

    async def press(self, button, message):
        press = self.telegram.press(mover_on(self.telegram, message), message, button)
        answer = (await press.answered(PATIENCE)).text
        # The release's own words, which today's catalogs no longer have.
        return Verdict.TRY_AGAIN if "نتوانستم ثبتش کنم" in answer else verdict_of(answer)

    async def finish(self):
        return await play_to_result(self.telegram, self.chat, patience=PATIENCE)


async def leave_one_of_each(telegram):
    lobby, auction, numbers, result = groups = [Group(telegram) for _ in range(4)]
    await lobby.begin("society")
    await lobby.finish()
    await lobby.lobby("society")

    board = await auction.begin("society")
    assert await auction.press(move_buttons(board, "b")[0], board) is Verdict.ACCEPTED
    board = await numbers.begin("digits")
    assert await numbers.press(move_buttons(board, "c")[0], board) is Verdict.ACCEPTED

    await result.begin("society")
    # The last pass is stored, but nothing more gets through to the group.
    for turn in range(48):
        board = await result.shows(intents.Play)
        before = board.text
        if turn == 47:
            telegram.inject("5xx", chat=result.chat, times=None)
        await result.press(move_buttons(board, "x")[0], board)
        if turn < 47:
            await telegram.until(lambda: board.text != before, PATIENCE, result.chat)  # noqa: B023
    return groups


@pytest.mark.parametrize("by_backup", [False, True], ids=["in place", "from a backup"])
async def test_everything_that_the_release_left_carries_on(
    tgbot, telegram, redis, release, released, by_backup
):
    old = await tgbot.serve(**released)
    lobby, auction, numbers, result = await leave_one_of_each(telegram)
    assert await old.stop() == 0
    telegram.faults.clear()
    assert formats_in(redis) == {str(RELEASES[release])}
    assert not newest_with(result.chat, REMATCH)
    if by_backup:
        assert (await tgbot.finish("backup", "old.backup", **released))[0] == 0
        redis.flushall()
        assert (await tgbot.finish("restore", "old.backup"))[0] == 0
    sent_before = await lobby.shows(intents.Begin)
    begin = buttons_for(sent_before, intents.Begin)[0]

    new = await tgbot.serve()

    await result.shows(REMATCH)
    await telegram.press(lobby.people[0], sent_before, begin).answered(PATIENCE)
    for group in (lobby, auction, numbers):
        assert await group.finish()
    await until(lambda: not formats_in(redis))
    standings = redis.hgetall(f"tgbot:{telegram.bot.id}:standings:{lobby.chat.id}")
    assert [json.loads(each)["games"] for name, each in standings.items() if ":" in name] == [2] * 3
    assert len(redis.keys("tgbot:*:log:*")) == (1 if RELEASES[release] == 1 else 5), "1 had no logs"
    assert await new.stop() == 0
    assert " error " not in new.output


async def learn(telegram, person, answers):
    """One deal with the closest number. `answers` gives those to type, from the sum's numbers."""
    chat = telegram.private_chat(person)
    board = await telegram.until(lambda: (b := lesson_in(chat)) and "🎯" in b.text and b, PATIENCE)
    (number, _), (_, target) = best_on(board), deal_on(board)
    for typed in (number, *answers(max(number, target), min(number, target))):
        before = lesson_in(chat).text
        telegram.say(person, chat, str(typed))
        await telegram.until(lambda: getattr(lesson_in(chat), "text", "") != before, PATIENCE)  # noqa: B023


def rightly(larger, smaller):
    return [larger - smaller]


@pytest.fixture
async def with_lessons(tgbot, redis, release, released):
    if RELEASES[release] == 1:
        pytest.skip("it had no lessons")
    tgbot.settings["TGBOT_LANGUAGE"] = "en"
    return await tgbot.serve(**released)


async def test_a_contest_that_the_release_began_gets_a_whole_report(
    tgbot, telegram, redis, with_lessons
):
    teacher = telegram.add_person("Teacher")
    desk, group = telegram.private_chat(teacher), telegram.add_group("4B", [teacher], with_bot=True)
    telegram.say(teacher, desk, "/start")
    telegram.say(teacher, group, "/contest 2")
    offer = await telegram.until(lambda: newest_with(group, intents.EndContest), PATIENCE)
    link = f"/start {link_in(offer)}"
    done, halfway, stopped, late = (telegram.add_person(name) for name in "ABCD")
    for pupil, deals in ((done, 2), (halfway, 1), (stopped, 1)):
        telegram.say(pupil, telegram.private_chat(pupil), link)
        for _ in range(deals):
            await learn(telegram, pupil, lambda larger, smaller: [-7, larger - smaller])
    telegram.say(stopped, telegram.private_chat(stopped), "/stop")
    await until(lambda: len(redis.keys("*:table:*")) == 1)
    assert await with_lessons.stop() == 0

    new = await tgbot.serve()
    for pupil, deals in ((halfway, 1), (stopped, 1), (late, 2)):
        telegram.say(pupil, telegram.private_chat(pupil), link)
        await telegram.acknowledged(PATIENCE)
        await until(lambda: not redis.keys("*:owed"))
        for _ in range(deals):
            await learn(telegram, pupil, rightly)
    telegram.say(teacher, group, "/stop")
    await telegram.until(lambda: csv_in(desk.messages[-1]), PATIENCE)

    right = {row[0]: (row[1], row[4]) for row in rows_in(desk.messages[-1])}
    assert right == {"A": ("2", "0"), "B": ("2", "1"), "C": ("2", "1"), "D": ("2", "2")}
    book = openpyxl.load_workbook(io.BytesIO(desk.messages[-2].document.content))
    answers = list(book["Answers"].iter_rows(min_row=3, values_only=True))
    assert "".join(row[0] for row in answers) == "AABBCCDD"
    assert "".join(row[0] for row in answers if row[8] == -7) == "AABC"
    await telegram.until(lambda: not offer.buttons, PATIENCE)
    assert await new.stop() == 0
    assert " error " not in new.output


async def test_an_old_and_a_new_worker_on_one_redis_lose_nothing(tgbot, telegram, redis, released):
    hooks = [webhook(), webhook()]
    old = await tgbot.serve(**hooks[0], **released)
    group = Group(telegram)
    await group.begin("society")
    new = await tgbot.serve(**hooks[1])
    telegram.webhook.workers = [hook["TGBOT_WEBHOOK_URL"] for hook in hooks]

    told = []
    while told.count(Verdict.ACCEPTED) < 8:
        board = await group.shows(intents.Play)
        before = board.text
        told.append(await group.press(move_buttons(board, "x")[0], board))
        if told[-1] is Verdict.ACCEPTED:
            await telegram.until(lambda: board.text != before, PATIENCE, group.chat)  # noqa: B023

    assert set(told) == {Verdict.ACCEPTED, Verdict.TRY_AGAIN}
    (key,) = redis.keys("tgbot:*:table:*")
    assert json.loads(redis.hget(key, "record"))["moves"] == 8
    telegram.webhook.workers.pop(0)
    assert await old.stop() == 0
    assert await group.finish()
    assert await new.stop() == 0


async def test_upgrading_and_rolling_back_by_the_manual(tgbot, telegram, redis, released):
    old = await tgbot.serve(**released)
    group = Group(telegram)
    board = await group.begin("society")
    await old.stop()
    assert (await tgbot.finish("backup", "before.backup", **released))[0] == 0

    new = await tgbot.serve()
    assert await group.press(move_buttons(board, "x")[0], board) is Verdict.ACCEPTED
    await new.stop()

    assert (await tgbot.finish("restore", "before.backup", "--replace", **released))[0] == 0
    old = await tgbot.serve(**released)
    await group.say("/board")
    await telegram.until(lambda: board not in group.chat.messages, PATIENCE)
    assert await group.finish()
    await old.stop()


async def test_the_release_leaves_this_codes_tables_and_backups_alone(
    tgbot, telegram, redis, release, released
):
    new = await tgbot.serve()
    group = Group(telegram)
    board = await group.begin("society")
    await new.stop()
    assert (await tgbot.finish("backup", "new.backup"))[0] == 0
    status, output = await tgbot.finish("restore", "new.backup", "--replace", **released)
    # The first release has no words of its own for a later one's backup.
    assert (status, "A later release" in output) == (1, RELEASES[release] > 1)

    old = await tgbot.serve(**released)
    assert await group.press(move_buttons(board, "x")[0], board) is Verdict.TRY_AGAIN
    await old.stop()

    new = await tgbot.serve()
    assert await group.finish()
    await new.stop()


def test_every_released_public_name_is_still_there(released, tmp_path):
    def names(**environment):
        command = [sys.executable, "-c", LIST_NAMES]
        listed = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)
        return set(json.loads(listed.stdout))

    then = names(**released)
    assert "tgbot.games.society.model.State.hands" in then
    assert {"tgbot.screens.scene.TableView.place", "tgbot.screens.intents.Browse"} <= then
    assert then - names() == set()
