"""The same promise as for groups' tables, for every other kind, and for contests."""

import hmac
from base64 import urlsafe_b64encode

import pytest

from tests.chat.test_contests import report_in
from tests.chat.test_lessons import solve
from tests.store import recordings
from tests.store.recordings import RELEASED
from tests.support.finishing import finish_table, stored_record
from tests.support.pages import keys_of
from tests.support.players import buttons_for, link_in, moment_of, newest_with
from tests.support.ports import HOST, free_port
from tests.support.stage import NAMES, Party
from tgbot.reception import intents
from tgbot.store.formats import FORMAT
from tgbot.tables.homes import UNKNOWN_HOME, ByLink, InGroup, Lesson, Solo
from tgbot.tables.rearranging import OpenPage, Restart

ROLES = (
    *("solo", "host", "guest", "inviter", "poster", "joiner", "learner", "puzzler"),
    *("teacher", "quick pupil", "slow pupil", "absent teacher", "on the page", "unlucky"),
)


class Cast:
    """The stand-in numbers people and chats in order, so these have the recorded ids."""

    def __init__(self, stage):
        telegram, self.alone = stage.telegram, {}
        for number, role in enumerate(ROLES):
            person = telegram.add_person(NAMES[number % len(NAMES)])
            chat = telegram.private_chat(person)
            chat.bot_status = "left" if role == "absent teacher" else "member"
            self.alone[role] = Party(stage, chat, [person], person)

        def group(*roles, with_bot=True):
            people = [self.alone[role].admin for role in roles]
            chat = telegram.add_group("Friends", people, people[:1], "forum", with_bot=with_bot)
            return Party(stage, chat, people, people[0])

        self.without_bot = group("poster", "joiner", with_bot=False)
        self.classroom = group("absent teacher")
        self.paged = group("on the page")

    async def say(self, role, text):
        return await self.alone[role].say(self.alone[role].admin, text)

    async def press(self, role, kind):
        return await self.alone[role].press(self.alone[role].admin, kind)


async def play_every_kind_of_table(stage, cast):
    """Gives the inline message."""
    telegram, alone = stage.telegram, cast.alone
    (lobby,) = await cast.say("host", "/invite digits")
    await cast.say("guest", f"/start {(link := link_in(lobby))}")
    await cast.press("host", intents.Begin)
    await finish_table(telegram, stage.redis, stage.prefix, link[1:9])
    await stage.until(lambda: not stage.redis.keys("*:table:*"))
    for role in ("host", "guest"):
        await cast.press(role, intents.Rematch)
    await cast.press("host", intents.Begin)
    await cast.say("inviter", "/invite society")
    for role in ("solo", "unlucky"):
        await alone[role].begin("society")

    await stage.until(lambda: telegram.inline_mode)
    query = telegram.inline.ask(alone["poster"].admin, cast.without_bot.chat, "society")
    inline = telegram.inline.choose(query, (await query.answered())[0])
    ((join,),) = inline.buttons
    for person in cast.without_bot.people:
        await cast.without_bot.tap(person, inline, join)
    for kind in (intents.AddComputer, intents.Begin):
        await cast.without_bot.press(alone["poster"].admin, kind)

    await cast.say("learner", "/daily")
    await solve(alone["learner"], 5, differences=False)
    await cast.say("learner", "/practice")
    await solve(alone["learner"], 2)
    await cast.say("puzzler", "/daily")
    await solve(alone["puzzler"], 2, differences=False)

    await cast.say("teacher", "/contest 2")
    offer = await stage.until(lambda: newest_with(alone["teacher"].chat, intents.EndContest))
    for role, deals in (("quick pupil", 2), ("slow pupil", 1)):
        await cast.say(role, f"/start {link_in(offer)}")
        await solve(alone[role], deals)
    await cast.classroom.say(cast.classroom.admin, "/contest")
    await cast.classroom.say(cast.classroom.admin, "/stop")
    await stage.until(lambda: stage.redis.keys(f"*:mail:{cast.classroom.admin.id}"))

    await cast.say("solo", "/learn society")
    for person in cast.without_bot.people:
        pause = intents.Pause(moment_of(inline)[0], True)
        await cast.without_bot.tap(person, inline, intents.button_data(pause))

    await cast.paged.begin("society", computers=2)
    front = stage.service.courier
    await front.tables.rearrange(
        [cast.paged.table_id], OpenPage(cast.paged.admin.id, stage.now() + 9)
    )
    await front.store.controls.block(12345, True)
    await stage.settle()
    await stage.stop()
    stage.redis.zadd(stage.prefix + "aside", {alone["unlucky"].table_id: stage.now()})
    return inline


async def test_this_format_has_been_recorded(stage):
    path = RELEASED / f"elsewhere-{FORMAT}.json"
    if recordings.is_wanted(path):
        cast, port = Cast(stage), free_port()
        await stage.start({"listen": (HOST, port), "app_url": f"http://{HOST}:{port}/app/"})
        inline = await play_every_kind_of_table(stage, cast)
        recordings.record(stage, path, inline=inline.inline_id)
    assert path.exists()


@pytest.mark.parametrize("path", sorted(RELEASED.glob("elsewhere-*")), ids=lambda path: path.stem)
async def test_every_kind_of_table_plays_on_to_its_result(stage, path):
    cast, telegram = Cast(stage), stage.telegram
    handle = recordings.put_back(stage, path)["inline"]
    poster = cast.alone["poster"].admin
    telegram.inline_messages[handle] = telegram.post(
        cast.without_bot.chat, poster, text="A board", inline_id=handle
    )
    live = stage.redis.smembers(stage.prefix + "live")
    records = [stored_record(stage.redis, stage.prefix, each) for each in live]
    guided = [("Guided", "society")] * (path.stem >= "elsewhere-4")
    assert sorted((type(each.table.home).__name__, each.table.game) for each in records) == [
        *[("ByLink", "digits"), ("ByLink", "society"), *guided, ("InGroup", "society")],
        *[("Inline", "society"), *[("Lesson", "practice")] * 3, *[("Solo", "society")] * 2],
    ]
    assert sum(len(each.pages) for each in records) == 1
    assert [bool(each.table.part_of) for each in records].count(True) == 1
    await stage.start()

    # The recorded messages are gone, so each table is shown anew.
    await stage.service.courier.tables.rearrange(live, Restart())
    await stage.settle()
    await solve(cast.alone["learner"], 1)
    await cast.say("learner", "/stop")
    for table_id in live:
        await finish_table(telegram, stage.redis, stage.prefix, table_id)
    await stage.outwait_undo()
    await stage.until(lambda: not stage.redis.keys("*:table:*"))

    assert "in 2 games" in (await cast.say("guest", "/me"))[0].text
    assert (await cast.say("learner", "/me"))[-1].photo
    await cast.say("teacher", "/stop")
    assert [row[1] for row in await report_in(stage, cast.alone["teacher"].chat)] == ["2", "2"]
    assert "Nobody took part" in (await cast.say("absent teacher", "/start report"))[0].text
    assert stage.service.courier.store.controls.blocked == {12345}


async def test_the_logs_buttons_and_page_links_of_format_2_carry_on(stage, live):
    await stage.stop()
    cast = Cast(stage)
    stage.redis.flushall()
    keys = recordings.put_back(stage, RELEASED / "elsewhere-2.json")["keys"]
    ((pointer, (_, rematch)),) = (each for each in keys.items() if ":rematch:" in each[0])
    finished, guest = pointer.rpartition(":")[2], cast.alone["guest"]
    await stage.start()

    logs = [key.rpartition(":")[2] for key in keys if ":log:" in key]
    homes = [(await stage.service.courier.tables.ended(each)).home for each in logs]
    assert {type(home) for home in homes} == {ByLink, Solo, Lesson, InGroup}
    assert {home for home in homes if isinstance(home, InGroup)} == {UNKNOWN_HOME}
    assert {home.plan.kind for home in homes if isinstance(home, Lesson)} == {
        "practice",
        "daily",
        "contest",
    }

    (menu,) = await guest.say(guest.admin, "/help")
    await guest.tap(guest.admin, menu, f'"g","{finished}"')
    assert buttons_for(guest.hand(guest.admin), intents.ShowActions, table=rematch)

    # As format 2 signed it.
    secret = hmac.digest(b"tgbot live table", stage.telegram.token.encode(), "sha256")
    signature = urlsafe_b64encode(hmac.digest(secret, finished.encode(), "sha256")[:15]).decode()
    page = await live.open(guest.admin, finished + signature)
    assert (await page.press(keys_of(page.frame, intents.Rematch)[0]))["go_to"][:8] == rematch
