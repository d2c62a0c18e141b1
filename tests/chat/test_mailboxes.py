"""What must arrive does, however full a mailbox is."""

import pytest

from tests.chat.test_contests import contest_in, pupil_of
from tests.chat.test_lessons import solve
from tests.support.players import buttons_for
from tests.support.stage import says
from tgbot.reception import contests, intents
from tgbot.screens import notices
from tgbot.screens.screen import Screen
from tgbot.store.mail import LETTERS_PER_CHAT
from tgbot.tables.commands import Actor, Role
from tgbot.tables.competitions.commands import Enter
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, HOUR


async def fill_mailbox(stage, chat):
    """With replies that are not due yet."""
    post = stage.service.courier.letters.post
    stored = [await post(ChatPlace(chat.id), f"{n}", Screen("Later"), pause=DAY) for n in range(40)]
    assert sum(stored) == LETTERS_PER_CHAT


async def hold_a_contest(stage, party, pupils):
    message = await contest_in(stage, party)
    contest = stage.redis.get(f"{stage.prefix}contest_at:{party.chat.id}:0")
    key = f"{stage.prefix}contest:{contest}"
    for number in range(pupils):
        pupil = Actor(Role.MEMBER, 100 + number, f"Pupil {number}")
        await stage.service.courier.competitions.execute(contest, pupil, Enter(f"table{number}"))
    await party.say(party.admin, "/stop")
    await stage.until(lambda: not buttons_for(message, intents.EndContest))
    await stage.outwait_undo()
    await stage.until(lambda: "announced" in stage.redis.hget(key, "shown"))


async def test_a_teacher_who_presses_start_weeks_later_gets_every_report(stage):
    party = await stage.party(1)
    for _ in range(11):
        await hold_a_contest(stage, party, pupils=25)
    await stage.skip(20 * DAY)

    came = await party.whisper(party.admin, "/start")

    assert sum("The contest's report" in each.text for each in came) == 11
    assert sum(bool(each.document) for each in came) == 22
    assert buttons_for(came[-1], intents.Show)


async def test_whoever_never_takes_their_reports_can_open_no_more(stage, monkeypatch):
    monkeypatch.setattr(contests, "_MOST_LETTERS_WAITING", 1)
    party = await stage.party(1)
    await hold_a_contest(stage, party, pupils=1)
    await stage.settle()
    (refusal,) = await party.say(party.admin, "/contest")
    assert says(refusal, notices.REPORTS_WAIT)
    await party.whisper(party.admin, "/start report")
    assert await contest_in(stage, party)


async def test_a_report_that_is_given_up_is_logged(stage, caplog):
    party = await stage.party(1)
    await hold_a_contest(stage, party, pupils=0)
    await stage.skip(31 * DAY)
    await party.whisper(party.admin, "/start")
    assert "Giving up a message" in caplog.text


@pytest.mark.logs_errors
async def test_a_full_mailbox_refuses_only_replies_and_says_so(stage, caplog):
    party = await stage.party(3)
    waiting, telegram = party.people[1], stage.telegram
    await party.say(waiting, "/notify")
    for chat in (party.chat, party.private(waiting)):
        await fill_mailbox(stage, chat)
    assert caplog.text.count("too many waiting") == 2

    telegram.say(party.people[0], party.chat, "/society")
    await stage.until(lambda: "Friends" in party.hand(waiting).text)
    telegram.say(party.admin, party.chat, "/contest")
    await stage.until(lambda: buttons_for(party.last, intents.EndContest))
    stage.redis.hset(party.key, "record", "{")
    telegram.say(waiting, party.chat, "/join")
    await stage.until(lambda: says(party.last, notices.TABLE_SET_ASIDE))


@pytest.mark.logs_errors
@pytest.mark.parametrize("mended", [True, False])
async def test_a_report_waits_an_hour_for_a_pupils_table_that_is_set_aside(stage, mended, caplog):
    teacher = await stage.solo()
    await solve(await pupil_of(stage, await contest_in(stage, teacher), "Pupil"), 2)
    (key,) = stage.redis.keys("*:table:*")
    sound = stage.redis.hget(key, "record")
    stage.redis.hset(key, "record", "{")
    await teacher.say(teacher.admin, "/stop")
    await stage.until(lambda: stage.redis.exists(stage.prefix + "aside"))
    if mended:
        stage.redis.hset(key, "record", sound)
    await stage.skip(20 if mended else HOUR + 1)
    await stage.until(lambda: teacher.chat.messages[-1].document)
    assert ("Deals done: 2 of 5" in teacher.last.text) is mended
    assert ("lacks a pupil's marks" in caplog.text) is not mended


async def test_a_letter_to_a_private_topic_that_is_gone_comes_without_it(stage):
    alone = await stage.solo()
    letters = stage.service.courier.letters
    await letters.post(ChatPlace(alone.chat.id, 77), "report", Screen("Kept"), must_arrive=True)
    await stage.until(lambda: alone.last.text == "Kept")


async def test_what_a_supergroup_has_gathered_is_kept_when_its_old_group_follows(stage):
    await stage.start()
    redis, prefix = stage.redis, stage.prefix
    for chat, user in ((-1, 1), (-2, 2)):
        redis.hset(f"{prefix}standings:{chat}", mapping={"format": 3, f"digits:{user}": "{}"})
        redis.hset(f"{prefix}prefs:{chat}", "language", f"language {user}")
        redis.zadd(f"{prefix}week:{chat}", {user: user})
        redis.sadd(f"{prefix}notify:{chat}", user)
    await stage.service.courier.store.chats.move(-1, -2)
    assert set(redis.hkeys(prefix + "standings:-2")) == {"format", "digits:1", "digits:2"}
    assert redis.hget(prefix + "prefs:-2", "language") == "language 1"
    assert (redis.zcard(prefix + "week:-2"), redis.scard(prefix + "notify:-2")) == (2, 2)
