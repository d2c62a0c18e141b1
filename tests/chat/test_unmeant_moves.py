"""Nobody makes a move that they did not mean."""

import pytest

from tests.support.players import buttons_for, move_buttons, newest_with
from tests.support.stage import explains, says
from tgbot.games.digits.model import BackTo, DigitsFault, Place
from tgbot.games.interface import Fault
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents
from tgbot.reception.limits import TAP_GUARD, Limits
from tgbot.screens import notices
from tgbot.store.budgets import Rates
from tgbot.tables.faults import TableFault
from tgbot.tables.places import ChatPlace

# Long enough that no slow machine outlasts it. The tests skip past it.
GUARD = 20


@pytest.fixture
async def party(stage):
    await stage.start(default_turn=3600)
    party = await stage.party(3)
    await party.auction()
    return party


async def guard_taps(stage):
    stage.tap_guard = GUARD
    await stage.start()


async def test_a_forwarded_command_does_nothing(party):
    author = party.waiting
    assert await party.say(party.mover, "/bid 11", forwarded_from=author) == []
    assert await party.say(party.admin, "/stop", forwarded_from=author) == []
    (reply,) = await party.whisper(party.mover, "11", forwarded_from=author)
    assert says(reply, notices.FORWARD_IGNORED)
    assert (party.table.moves, party.table.ending) == (0, None)


async def test_a_number_for_a_game_that_was_stopped_is_no_bid_elsewhere(party):
    person = party.mover
    (board,) = await party.whisper(person, "/digits")
    await party.press(person, intents.Begin, board)
    board = party.hand(person)
    told = await party.whisper(person, "/stop", reply_to=board)

    for stopped in told:
        (reply,) = await party.whisper(person, "14", reply_to=stopped)
        assert explains(reply, TableFault.GONE)
    assert says((await party.whisper(person, "14", reply_to=board))[0], notices.NOT_THE_BOARD)
    replies = await party.whisper(person, "14")
    assert any(says(reply, notices.ONE_HAS_ENDED) for reply in replies)
    assert party.table.moves == 0

    await party.whisper(person, "14")
    assert party.state.calls[0].amount == 14


async def test_a_bid_in_reply_to_a_person_is_no_move(stage, party):
    remark = stage.telegram.say(party.admin, party.chat, "how does one bid?")
    (reply,) = await party.say(party.mover, "/bid 5", reply_to=remark)
    assert (says(reply, notices.NOT_THE_BOARD), party.table.moves) == (True, 0)


async def test_a_second_tap_does_not_play_the_next_lot(stage, party):
    banker = party.mover
    for move in (Bid(1), Bid(15), Pass()):
        await party.move(party.mover, move)
    await party.rig(hands=((15, 1),) * 3)
    await guard_taps(stage)

    await party.move(banker, Pass())
    assert party.mover is banker
    assert says(await party.move(banker, Pass()), notices.SECOND_TAP)
    assert party.state.calls == ()

    await stage.skip(GUARD + 1)
    await party.move(banker, Bid(1))
    assert party.state.calls[0].amount == 1


async def test_nor_does_one_that_comes_just_as_a_slow_board_changes(stage, party):
    banker = party.mover
    for move in (Bid(1), Bid(15), Pass()):
        await party.move(party.mover, move)
    await party.rig(hands=((15, 1),) * 3)
    await guard_taps(stage)
    stage.telegram.inject("429", chat=party.chat, retry_after=3 * GUARD)
    await stage.telegram.press(banker, party.board, move_buttons(party.board, "x")[0]).answered()
    await stage.until(lambda: f"hold:{party.chat.id}" in stage.stored_keys)
    await stage.pass_time(3 * GUARD + 2)
    await stage.settle()

    assert says(await party.move(banker, Pass()), notices.SECOND_TAP)


async def test_quick_taps_on_keys_that_stay_in_place_all_count(stage):
    party = await stage.party(2)
    await party.deal()
    await guard_taps(stage)
    for position in range(4):
        await party.move(party.mover, Place(position), party.hand(party.mover))
    assert party.state.drafts[0].order == (0, 1, 2, 3)


async def test_a_second_tap_on_the_menu_lands_on_nothing(stage, party):
    await guard_taps(stage)
    await party.press(party.mover, intents.ShowActions)
    menu = party.last
    for (button,) in menu.buttons:
        assert says(await party.tap(party.mover, menu, button), notices.SECOND_TAP)
    assert party.last is menu


async def test_a_lobbys_keys_keep_their_places_as_it_fills(stage):
    party = await stage.party(1)
    await party.lobby("society")
    keys = [[button.data for button in row] for row in party.board.buttons]
    for _ in range(7):
        answer = await party.press(party.people[0], intents.AddComputer)
        assert [[button.data for button in row] for row in party.board.buttons] == keys
    assert explains(answer, TableFault.TABLE_FULL)


def test_the_guard_shrinks_as_the_rates_rise():
    def guards(*rates):
        limits = Limits(Rates(*rates), lambda: 0)
        return limits.tap_guard(ChatPlace(-1)), limits.tap_guard(ChatPlace(1))

    assert guards(20, 60, 30) == guards(5, 5, 5) == (TAP_GUARD, TAP_GUARD)
    assert guards(200, 120, 30) == pytest.approx((TAP_GUARD / 10, TAP_GUARD / 2))


@pytest.mark.parametrize("kind", [intents.Stop, intents.Leave, intents.Erase])
async def test_what_cannot_be_undone_is_confirmed_by_whoever_asked(stage, party, kind):
    asker, other = party.people[:2]
    await party.say(asker, "/privacy")
    await party.press(asker, intents.ShowActions)

    def is_done():
        table = party.table
        return bool(table.stop_votes) or not (table.seats[0].playing and table.seats[0].ranked)

    await party.press(asker, kind)
    assert says(await party.press(other, intents.Confirmation, yes=True), notices.NOT_YOUR_QUESTION)
    assert says(await party.press(asker, intents.Confirmation, yes=False), notices.NOTHING_CHANGED)
    assert not is_done()
    assert newest_with(party.chat, intents.Confirmation) is None

    await party.confirm(asker, kind)
    assert is_done()


async def test_a_bystander_is_not_even_asked(party):
    await party.press(party.mover, intents.ShowActions)
    guest = party.telegram.add_person("Guest")
    assert says(await party.press(guest, intents.Stop), notices.ADMINS_ONLY)
    assert not buttons_for(party.last, intents.Confirmation)


@pytest.fixture
async def coached(stage):
    """The second player's number is confirmed ahead, and the first is being asked."""
    party = await stage.party(2)
    await party.say(party.admin, "/settings")
    await party.press(party.admin, intents.SetRule, rule="work_it_out")
    await party.deal()
    await party.whisper(party.people[1], "8752")
    await party.say(party.mover, "/number 5278")
    return party


async def test_the_keypad_of_another_does_not_wipe_ones_number(coached):
    assert explains(await coached.move(coached.people[1], BackTo(0)), Fault.NOT_YOUR_TURN)
    assert coached.state.drafts[1].ready


async def test_a_number_changed_too_late_is_not_taken_for_an_answer(coached):
    await coached.say(coached.mover, "/number 1039")
    await coached.whisper(coached.mover, "8725")
    assert explains(coached.hand(coached.mover), DigitsFault.MUST_ANSWER, game="digits")
    assert coached.state.question.wrong == ()
