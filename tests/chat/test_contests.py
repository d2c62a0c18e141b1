"""A contest, from its link to its report, among all that happens in real groups."""

import asyncio
import io

import openpyxl
import pytest

from tests.chat.test_lessons import solve
from tests.support.learners import best_on, csv_in, deal_on, lesson_in, rows_in
from tests.support.players import buttons_for, link_in, newest_with
from tests.support.stage import Party, readable, says
from tgbot.chat.api import Api
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.competitions.commands import Settle
from tgbot.tables.timing import DAY


async def contest_in(stage, party, command="/contest"):
    await party.say(party.admin, command)
    return await stage.until(lambda: newest_with(party.chat, intents.EndContest))


async def pupil_of(stage, message, name, is_member=True):
    person = stage.telegram.add_person(name)
    if is_member and message.chat.kind != "private":
        stage.telegram.join(person, message.chat)
    pupil = Party(stage, stage.telegram.private_chat(person), [person], person)
    await pupil.say(person, f"/start {link_in(message)}")
    return pupil


async def report_in(stage, chat, earlier=0):
    """The CSV file's rows, once there is a file more than `earlier`."""
    sheets = await stage.until(lambda: [each for each in chat.messages if csv_in(each)][earlier:])
    await stage.settle()
    return rows_in(sheets[-1])


async def end(stage, party):
    """By a typed /stop. Gives the report's rows."""
    desk = party.private(party.admin)
    await party.whisper(party.admin, "/start")
    earlier = sum(bool(csv_in(each)) for each in desk.messages)
    await party.say(party.admin, "/stop")
    return await report_in(stage, desk, earlier)


async def test_a_contest_from_its_link_to_the_report(stage):
    party = await stage.party(1)
    teacher, message = party.admin, await contest_in(stage, party)
    refusal = await party.press(party.people[0], intents.SetContest, deals=3)
    assert says(refusal, notices.OPENER_ONLY)
    await party.press(teacher, intents.SetContest, deals=3)
    names = ("Best", "=1+1", "Last", "Idle")
    best, quitter, last, _ = [await pupil_of(stage, message, name) for name in names]
    assert "Admin will see your name" in readable(lesson_in(best.chat).text)

    deals = await solve(best, 3)
    assert await solve(last, 3, well=False) == deals
    number, difference = best_on(lesson_in(quitter.chat))
    for typed in (number, -7, -8, -9):
        await quitter.say(quitter.admin, str(typed))
    await stage.skip(60)
    await stage.until(lambda: "Finished so far: 2 of 4" in message.text)
    link = link_in(message)
    assert says((await best.say(best.admin, f"/start {link}"))[0], notices.CONTEST_IS_DONE)
    assert says((await party.say(party.people[0], "/stop"))[0], notices.OPENER_ONLY)

    await party.say(teacher, "/stop")
    await stage.until(lambda: "🥇" in party.last.text)
    assert [name for name in names if name in party.last.text] == ["Best"]
    assert says((await best.say(best.admin, f"/start {link}"))[0], notices.CONTEST_IS_OVER)

    report, book, sheet = await party.whisper(teacher, "/start report")
    assert sorted(("Best", "=1", "Last", "Idle"), key=report.text.index) == [
        *("=1", "Last", "Best", "Idle")
    ]
    assert "Deals done: 1 of 3" in report.text
    assert sheet.document.content.startswith("\ufeff".encode())
    rows = rows_in(sheet)
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("Best", "3", "1"),
        ("Last", "3", "2"),
        ("'=1+1", "1", ""),
        ("Idle", "0", ""),
    ]
    assert (rows[0][2:5], rows[3][2:5]) == (["0", "3", "3"], [""] * 3)
    answers = openpyxl.load_workbook(io.BytesIO(book.document.content))["Answers"]
    (cards, target), first = deals[0], answers[3]
    sum_ = f"{max(number, target)} − {min(number, target)}"
    assert [each.value for each in first[:10]] == [
        *("=1+1", 1, " ".join(map(str, cards)), target, number, number),
        *(sum_, difference, -7, -8),
    ]
    assert (first[0].data_type, answers.max_row) == ("s", 2 + 7)


async def test_a_contest_in_private_ends_by_its_button(stage):
    teacher = await stage.solo()
    message = await contest_in(stage, teacher, "/contest 1")
    assert says((await teacher.say(teacher.admin, "/contest"))[0], notices.CONTEST_IS_OPEN)
    assert says((await teacher.say(teacher.admin, "/contest 99"))[0], notices.CONTEST_SIZES)
    await pupil_of(stage, message, "Stays")
    await teacher.confirm(teacher.admin, intents.EndContest, message)
    assert [row[0] for row in await report_in(stage, teacher.chat)] == ["Stays"]
    assert not buttons_for(message, intents.EndContest)


async def test_one_that_nobody_ends_closes_after_a_week_and_is_kept_for_thirty_days(stage):
    teacher = await stage.solo()
    await solve(await pupil_of(stage, await contest_in(stage, teacher), "Pupil"), 1)
    await stage.skip(7 * DAY + 1)
    first = await report_in(stage, teacher.chat)
    await stage.skip(29 * DAY)
    (listed,) = await teacher.say(teacher.admin, "/board")
    await teacher.press(teacher.admin, intents.ShowContest, listed)
    assert await report_in(stage, teacher.chat, earlier=1) == first
    await stage.skip(DAY + 1)
    await stage.until(lambda: not stage.redis.keys("*:contest:*") + stage.redis.keys("*:contests*"))
    too_late = await teacher.press(teacher.admin, intents.ShowContest, listed)
    assert says(too_late, notices.CONTEST_IS_OVER)


async def test_it_follows_its_group_to_a_supergroup(stage):
    party = await stage.party(1)
    old = await contest_in(stage, party, "/contest 1")
    await solve(await pupil_of(stage, old, "Pupil"), 1)
    party.chat = stage.telegram.migrate(party.chat)
    await stage.until(lambda: newest_with(party.chat, intents.EndContest))
    assert [row[:2] for row in await end(stage, party)] == [["Pupil", "1"]]
    assert "🥇" in party.last.text


@pytest.mark.parametrize("in_private", [True, False])
async def test_its_opener_finds_it_under_board_when_its_topic_is_gone(stage, in_private):
    party = await stage.party(1, kind="forum")
    await party.whisper(party.admin, "/start")
    topic = stage.telegram.open_topic(party.chat)
    await party.say(party.admin, "/contest 1", topic=topic)
    message = await stage.until(lambda: newest_with(party.chat, intents.EndContest, topic))
    pupil = await pupil_of(stage, message, "Pupil")
    stage.telegram.delete_topic(party.chat, topic)
    await solve(pupil, 1)
    await stage.skip(60)

    desk = party.private(party.admin)
    there = Party(stage, desk, [], party.admin) if in_private else party
    (listed,) = await there.say(party.admin, "/board")
    await there.confirm(party.admin, intents.EndContest, listed)
    assert [row[:2] for row in await report_in(stage, desk)] == [["Pupil", "1"]]


async def test_board_brings_back_a_message_that_was_deleted_and_it_follows_the_language(stage):
    party = await stage.party(1)
    stage.telegram.delete(await contest_in(stage, party))
    (again,) = await party.say(party.people[0], "/board")
    await party.say(party.admin, "/lang ru")
    assert says(again, "Contest", "ru")


async def test_a_change_made_while_its_message_is_being_written_is_shown(stage, monkeypatch):
    party = await stage.party(1)
    message, edit, may_go_on = await contest_in(stage, party), Api.edit, asyncio.Event()

    async def slow_edit(*arguments):
        await may_go_on.wait()
        return await edit(*arguments)

    monkeypatch.setattr(Api, "edit", slow_edit)
    for deals in (3, 10):
        (button,) = buttons_for(message, intents.SetContest, deals=deals)
        await stage.telegram.press(party.admin, message, button).answered()
    may_go_on.set()
    await stage.settle()
    assert "The same 10 deals" in message.text


@pytest.mark.parametrize("how", ["/stop", "/leave"])
@pytest.mark.parametrize("is_cleared_away", [False, True])
async def test_a_pupil_who_stopped_goes_on_with_a_wrong_answer_kept(stage, how, is_cleared_away):
    teacher = await stage.solo()
    message = await contest_in(stage, teacher, "/contest 3")
    pupil = await pupil_of(stage, message, "Pupil")
    await solve(pupil, 1)
    number, difference = best_on(lesson_in(pupil.chat))
    for typed in (number, -7, how):
        await pupil.say(pupil.admin, str(typed))
    if is_cleared_away:
        await stage.outwait_undo()
        await stage.until(lambda: not stage.redis.keys("*:table:*"))

    await pupil.say(pupil.admin, f"/start {link_in(message)}")
    shown = readable(lesson_in(pupil.chat).text)
    assert ("Deal 2 of 3" in shown, "You answered: -7" in shown) == (True, True)
    await pupil.say(pupil.admin, str(difference))
    await solve(pupil, 1)
    assert [row[1:5] for row in await end(stage, teacher)] == [["3", "0", "3", "2"]]
    await stage.until(lambda: not stage.redis.keys("*:table:*"))
    assert "12 weeks: 3" in (await pupil.say(pupil.admin, "/me"))[0].text


async def test_a_pupil_in_mid_deal_is_told_once_that_it_ended_and_their_result(stage):
    teacher = await stage.solo()
    pupil = await pupil_of(stage, await contest_in(stage, teacher, "/contest 3"), "Pupil")
    await solve(pupil, 1)
    await end(stage, teacher)
    told = "\n".join(readable(each.text) for each in pupil.chat.messages)
    assert (told.count("The contest is over."), told.count("stopped")) == (1, 0)
    assert "Deals done: 1 of 3" in pupil.last.text
    assert "Right at the first try: 1 of 1" in pupil.last.text
    assert lesson_in(pupil.chat) is None


async def test_a_pupil_cannot_undo_their_own_stop_into_a_contest_that_has_ended(stage):
    teacher = await stage.solo()
    pupil = await pupil_of(stage, await contest_in(stage, teacher), "Pupil")
    await pupil.say(pupil.admin, "/stop")
    await end(stage, teacher)
    await pupil.press(pupil.admin, intents.Undo)
    assert says(await pupil.press(pupil.admin, intents.TakePart), notices.CONTEST_IS_OVER)
    assert lesson_in(pupil.chat) is None


async def test_whoever_erases_their_data_leaves_no_row_even_if_they_come_back(stage):
    teacher = await stage.solo()
    message = await contest_in(stage, teacher, "/contest 2")
    early, late, _ = [await pupil_of(stage, message, name) for name in ("Early", "Late", "Stays")]

    async def erase(pupil):
        await pupil.say(pupil.admin, "/privacy")
        await pupil.confirm(pupil.admin, intents.Erase)

    await solve(early, 1)
    await erase(early)
    (refusal,) = await early.say(early.admin, f"/start {link_in(message)}")
    assert says(refusal, notices.CONTEST_IS_DONE)
    assert [row[0] for row in await end(stage, teacher)] == ["Late", "Stays"]
    await erase(late)
    await teacher.press(teacher.admin, intents.ShowContest, message)
    assert [row[0] for row in await report_in(stage, teacher.chat, earlier=1)] == ["Stays"]
    await erase(teacher)
    await stage.until(lambda: not stage.redis.keys("*:contest:*") + stage.redis.keys("*:contests*"))


async def test_the_teacher_alone_sees_names_and_progress_while_it_runs(stage):
    party = await stage.party(1)
    message = await contest_in(stage, party, "/contest 2")
    quick, slow = [await pupil_of(stage, message, name) for name in ("Quick", "Slow")]
    await solve(quick, 2)
    await stage.skip(60)
    button = await stage.until(lambda: buttons_for(message, intents.ShowContest))
    assert (await party.tap(party.people[0], message, *button)).text.endswith("1 of 2")
    payload = (await party.tap(party.admin, message, *button)).url.partition("start=")[2]
    assert "Quick" not in (await slow.say(slow.admin, f"/start {payload}"))[0].text

    (progress,) = await party.whisper(party.admin, f"/start {payload}")
    assert readable(progress.text).endswith("⏳ Slow: 0 of 2\n✅ Quick: 2 of 2")
    await solve(slow, 1)
    await party.press(party.admin, intents.ShowContest, progress)
    assert "Slow: 1 of 2" in readable(progress.text)


async def test_a_groups_contest_is_for_its_members_until_it_is_opened_to_all(stage):
    party = await stage.party(1)
    message, member = await contest_in(stage, party), party.people[0]
    stranger = await pupil_of(stage, message, "Stranger", is_member=False)
    assert says(stranger.last, notices.CONTEST_IS_A_GROUPS)

    # A press in the group needs no word from Telegram on who is in it.
    asked = sum(call.method == "getChatMember" for call in stage.telegram.calls)
    payload = (await party.press(member, intents.TakePart)).url.partition("start=")[2]
    await party.whisper(member, f"/start {payload}")
    assert sum(call.method == "getChatMember" for call in stage.telegram.calls) == asked

    await party.press(party.admin, intents.OpenToAll)
    await stranger.say(stranger.admin, f"/start {payload}")
    assert deal_on(lesson_in(stranger.chat)) == deal_on(lesson_in(party.private(member)))


async def test_whoever_is_put_out_of_the_group_plays_no_more_and_is_not_named_in_it(stage):
    party = await stage.party(1)
    message = await contest_in(stage, party, "/contest 1")
    done, playing = [await pupil_of(stage, message, name) for name in ("Done", "Playing")]
    await solve(done, 1)
    for pupil in (done, playing):
        stage.telegram.kick(pupil.admin, party.chat, party.admin)
    await stage.settle()
    assert says(await playing.press(playing.admin, intents.TakePart), notices.CONTEST_IS_A_GROUPS)
    assert [row[:2] for row in await end(stage, party)] == [["Done", "1"], ["Playing", "0"]]
    assert "Done" not in party.last.text


async def test_a_class_that_comes_at_once_all_gets_in(stage):
    teacher = await stage.solo()
    link = link_in(await contest_in(stage, teacher))
    for number in range(60):
        person = stage.telegram.add_person(f"Pupil {number}")
        stage.telegram.say(person, stage.telegram.private_chat(person), f"/start {link}")
    await stage.until(lambda: len(stage.redis.keys("*:table:*")) == 60)
    assert len(await end(stage, teacher)) == 60


@pytest.mark.logs_errors
async def test_one_that_cannot_be_read_is_kept_and_frees_its_place(stage):
    teacher = await stage.solo()
    await contest_in(stage, teacher)
    (key,) = stage.redis.keys("*:contest:*")
    stage.redis.hset(key, "record", "{")
    await teacher.say(teacher.admin, "/contest")
    assert (len(stage.redis.keys("*:contest:*")), stage.redis.hget(key, "record")) == (2, "{")


async def test_no_answer_is_lost_when_a_table_is_cleared_away_before_the_end_is_settled(
    stage, monkeypatch
):
    teacher = await stage.solo()
    pupil = await pupil_of(stage, await contest_in(stage, teacher), "Pupil")
    await solve(pupil, 1)
    await pupil.say(pupil.admin, "/stop")
    await stage.outwait_undo()
    await pupil.press(pupil.admin, intents.TakePart)
    await solve(pupil, 3)
    runner = stage.service.courier.competitions
    execute = runner.execute

    async def dies_before_settling(contest, actor, command):
        if isinstance(command, Settle):
            raise StoreUnavailable
        return await execute(contest, actor, command)

    with monkeypatch.context() as patch:
        patch.setattr(runner, "execute", dies_before_settling)
        await teacher.confirm(teacher.admin, intents.EndContest)
        await stage.until(lambda: not stage.redis.keys("*:table:*"))
    await stage.skip(20)
    assert [row[1] for row in await report_in(stage, teacher.chat)] == ["4"]


@pytest.mark.parametrize("deals", [1, 2])
@pytest.mark.parametrize("has_stopped", [False, True])
async def test_a_deal_that_was_worked_out_for_the_pupil_counts(stage, deals, has_stopped):
    teacher = await stage.solo()
    pupil = await pupil_of(stage, await contest_in(stage, teacher, f"/contest {deals}"), "Pupil")
    await solve(pupil, 1, differences=False)
    for typed in ("-7", "-8", *["/stop"] * has_stopped):
        await pupil.say(pupil.admin, typed)
    assert [row[1:5] for row in await end(stage, teacher)] == [["1", "0", "1", "0"]]
    assert "Need help" in teacher.last.text
    assert has_stopped or "first try: 0 of 1" in pupil.last.text
    await teacher.press(teacher.admin, intents.UndoEnd)
    await stage.skip(1)
    assert bool(lesson_in(pupil.chat)) is (deals == 2 and not has_stopped)


async def test_those_who_come_back_to_the_group_count_again(stage):
    party = await stage.party(1)
    teacher = Party(stage, party.chat, [], party.people[0])
    pupil = await pupil_of(stage, await contest_in(stage, teacher, "/contest 1"), "Pupil")
    await solve(pupil, 1)
    for person in (pupil.admin, teacher.admin):
        stage.telegram.leave(person, party.chat)
    await stage.settle()
    stage.telegram.join(pupil.admin, party.chat)
    # As in a large group, no message says that the teacher is back.
    party.chat.members.append(teacher.admin)
    assert [row[0] for row in await end(stage, teacher)] == ["Pupil"]
    assert "Pupil" in party.last.text


async def test_a_pupil_who_is_put_out_cannot_undo_their_own_stop(stage):
    party = await stage.party(1)
    pupil = await pupil_of(stage, await contest_in(stage, party), "Pupil")
    await pupil.say(pupil.admin, "/stop")
    stage.telegram.kick(pupil.admin, party.chat, party.admin)
    await stage.settle()
    await pupil.press(pupil.admin, intents.Undo)
    assert lesson_in(pupil.chat) is None


async def test_a_report_that_waits_for_start_lacks_whoever_has_erased_their_data_since(stage):
    party = await stage.party(1)
    message = await contest_in(stage, party)
    goes, _ = [await pupil_of(stage, message, name) for name in ("Goes", "Stays")]
    await party.say(party.admin, "/stop")
    await stage.until(lambda: stage.redis.keys(f"*:mail:{party.admin.id}"))
    await goes.say(goes.admin, "/privacy")
    await goes.confirm(goes.admin, intents.Erase)
    payload = (await party.press(party.admin, intents.ShowContest)).url.partition("start=")[2]
    report, _, sheet = (await party.whisper(party.admin, f"/start {payload}"))[:3]
    assert ("Goes" in report.text, [row[0] for row in rows_in(sheet)]) == (False, ["Stays"])
