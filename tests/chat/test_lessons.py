"""The coach in a group, practice and the daily puzzle."""

from urllib.parse import unquote

import pytest

from tests.support.learners import best_on, deal_on, is_result, lesson_in
from tests.support.players import move_buttons
from tests.support.stage import readable, says
from tgbot.games.digits.arithmetic import numbers_from
from tgbot.games.digits.model import Confirm, Hint, KeyLeft
from tgbot.reception import intents
from tgbot.reception.callers import Caller, FromPrivate
from tgbot.screens import notices
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY
from tgbot.tables.undoing import UNDO_SECONDS

pytestmark = pytest.mark.usefixtures("within_one_day")


@pytest.fixture
async def coached(stage):
    party = await stage.party(2)
    await party.lobby("digits")
    await party.set_up(party.people[0], intents.TableRule, rule="work_it_out")
    await party.press(party.people[0], intents.Begin)
    await party.rig(dealer=1, turn=0, centre=(4, 2, 3, 9), hands=((5, 8, 7, 2),) * 2)
    return party


async def test_a_wrong_answer_stays_in_view_for_the_child_alone(stage, coached):
    child = coached.mover
    await coached.say(child, "/number 5278")
    calls = len(stage.telegram.calls)
    assert await coached.say(child, "/number 1041") == []
    assert not stage.writes_to(coached.chat, calls)
    hand = readable(coached.hand(child).text)
    assert "You answered: 1041" in hand
    assert hand.count("upside down") == 1

    await coached.move(child, KeyLeft(9), coached.hand(child))
    rows = readable(coached.hand(child).text).splitlines()
    at = rows.index("         6 18")
    assert rows[at + 1 : at + 3] + rows[at + 4 : at + 5] == [
        "   5  2  7  8",
        "−  4  2  3  9",
        "   _  _  _  9",
    ]
    for digit in (3, 0, 1):
        await coached.move(child, KeyLeft(digit))
    assert "Right!" in (await coached.move(child, Confirm())).text


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("1039", "Right!"),
        ("-1039", "changed places"),
        ("9517", "you added"),
        ("-5", "never below 0"),
        ("10395", "You answered: 10395"),
    ],
)
async def test_typed_answers(coached, typed, said):
    child = coached.mover
    await coached.say(child, "/number 5278")
    await coached.say(child, typed, reply_to=coached.board)
    assert said in readable(coached.hand(child).text)


async def test_hints_come_in_steps_and_in_a_pop_up(coached):
    first, second = [await coached.move(coached.mover, Hint()) for _ in range(2)]
    assert "Begin with 5" in first.text
    assert "the rest must be small" in second.text


async def test_the_lobby_recommends_finishing_the_round(stage):
    party = await stage.party(2)
    await party.lobby("digits")
    assert "Recommended, under ⚙️ — Finish the round" in party.board.text
    await party.set_up(party.people[1], intents.TableRule, rule="finish_round")
    assert ("Recommended" in party.board.text, party.table.options.rules) == (
        False,
        ("finish_round",),
    )


async def solve(learner, deals, differences=True, well=True):
    seen = []
    for _ in range(deals):
        board = lesson_in(learner.chat)
        seen.append(deal := deal_on(board))
        number = (
            best_on(board)[0]
            if well
            else max(numbers_from(deal[0]), key=lambda n: abs(n - deal[1]))
        )
        await learner.say(learner.admin, str(number))
        if differences:
            await learner.say(learner.admin, str(abs(number - deal[1])))
    return seen


async def test_practice_grows_and_goes_on_where_it_stopped(stage):
    learner = await stage.solo()
    await learner.say(learner.admin, "/practice")
    assert [len(cards) for cards, _ in await solve(learner, 4)] == [2, 2, 2, 3]
    assert readable(lesson_in(learner.chat).text).count("Right!") == 1
    await learner.say(learner.admin, "/stop")
    await stage.until(lambda: stage.redis.keys("*:progress:*"))

    await learner.say(learner.admin, "/practice")
    assert len(deal_on(lesson_in(learner.chat))[0]) == 3
    assert (await learner.say(learner.admin, "/me"))[-1].photo
    await learner.say(learner.admin, "/privacy")
    await learner.confirm(learner.admin, intents.Erase)
    assert not (await learner.say(learner.admin, "/me"))[-1].photo


async def test_the_daily_puzzle_is_the_same_for_all_once_and_keeps_a_streak(stage):
    one, other = await stage.solo(), await stage.solo()
    days = []
    for streak in ("1 day", "2 days"):
        await one.say(one.admin, "/daily")
        days.append(await solve(one, 5, differences=False))
        await stage.until(lambda: not stage.redis.keys("*:table:*"))
        result = [each for each in one.chat.messages if is_result(each)][-1]
        shared = unquote(result.buttons[0][0].url)
        assert ("🟩" * 5 in shared, f"{streak} in a row" in shared) == (True, True)
        assert not any(str(target) in shared for _, target in days[-1])
        assert says((await one.say(one.admin, "/daily"))[0], notices.DAILY_IS_DONE)
        await other.say(other.admin, "/daily")
        assert await solve(other, 5, differences=False, well=False) == days[-1]
        await stage.skip(DAY)
    assert days[0] != days[1]


async def test_the_day_follows_the_time_zone_and_the_deals_the_installation(stage):
    async def first_deal():
        learner = await stage.solo()
        await learner.say(learner.admin, "/daily")
        return deal_on(lesson_in(learner.chat))

    await stage.start(time_zone="Pacific/Kiritimati")
    ahead = await first_deal()
    await stage.start(time_zone="Pacific/Pago_Pago")
    behind = await first_deal()
    stage.redis.delete(stage.prefix + "orders")
    assert len({ahead, behind, await first_deal()}) == 3


async def test_in_a_group_practice_points_to_the_private_chat(stage):
    party = await stage.party(1)
    (reply,) = await party.say(party.admin, "/practice")
    assert reply.buttons[0][0].url.endswith("start=practice")


async def test_a_daily_puzzle_goes_on_where_it_stopped(stage):
    learner = await stage.solo()
    await learner.say(learner.admin, "/daily")
    await solve(learner, 2, differences=False)
    third = deal_on(lesson_in(learner.chat))
    for wait in (0, UNDO_SECONDS + 1):
        await learner.say(learner.admin, "/stop")
        await stage.skip(wait)
        await learner.press(learner.admin, intents.Show, menu="daily")
        assert deal_on(lesson_in(learner.chat)) == third
    await solve(learner, 3, differences=False)
    await stage.until(lambda: not stage.redis.keys("*:table:*"))
    me = readable((await learner.say(learner.admin, "/me"))[0].text)
    assert ("12 weeks: 5" in me, "1 day in a row" in me) == (True, True)


async def test_each_deal_counts_for_the_week_in_which_it_was_done(stage):
    learner = await stage.solo()
    await learner.say(learner.admin, "/practice")
    # To noon on a Sunday, and then six days at a time, so that the table never expires.
    await stage.skip((3.5 * DAY - stage.now()) % (7 * DAY) % (6 * DAY))
    await stage.skip((3.5 * DAY - stage.now() + 60) % (7 * DAY))
    for deals, pause in ((1, 6 * DAY), (2, 6 * DAY), (3, 0)):
        await solve(learner, deals)
        await stage.skip(pause)

    async def weeks():
        caller = Caller(user=learner.admin.id, origin=FromPrivate(ChatPlace(learner.chat.id)))
        learning = await stage.service.reception.lessons.progress(caller)
        return [(ago, progress.deals) for ago, progress in learning.weeks]

    assert await weeks() == [(0, 3), (1, 2), (2, 1)]
    me = readable((await learner.say(learner.admin, "/me"))[0].text)
    assert ("Level: 4 cards" in me, "12 weeks: 6" in me, "not finished" in me) == (
        True,
        True,
        False,
    )
    await stage.skip(7 * DAY + 1)
    await stage.until(lambda: not stage.redis.keys("*:table:*"))
    assert await weeks() == [(1, 3), (2, 2), (3, 1)]


async def test_a_tap_right_behind_one_that_was_delivered_again_counts(stage):
    stage.tap_guard = 60
    learner = await stage.solo()
    await learner.say(learner.admin, "/daily")
    board = lesson_in(learner.chat)
    first, second = board.buttons[0][:2]
    press = stage.telegram.press(learner.admin, board, first)
    await press.answered()
    stage.telegram.repeat(press)
    await stage.settle()
    assert "Your number" in (await learner.tap(learner.admin, board, second)).text


async def test_a_second_tap_on_confirm_does_not_skip_the_worked_answer(stage):
    learner = await stage.solo()
    child = learner.admin
    await learner.say(child, "/practice")
    await solve(learner, 1)
    await solve(learner, 1, differences=False)
    board = lesson_in(learner.chat)
    assert "Right!" not in board.text
    (confirm,) = move_buttons(board, "k")
    assert "answer first" in (await learner.tap(child, board, confirm)).text
    await learner.say(child, "-1")
    await learner.move(child, KeyLeft(0))
    for _ in range(2):
        await learner.tap(child, lesson_in(learner.chat), confirm)
    assert "Here is how it goes" in lesson_in(learner.chat).text
