"""The page behind a bad network, and when it is put away."""

import pytest

from tests.live.driving import ASKED, OVER, USABLE
from tests.support.bad_line import BadLine
from tests.support.players import newest_with
from tgbot.games.society.model import Call
from tgbot.reception import intents
from tgbot.tables.schedule import PAGE_LEEWAY


@pytest.fixture
async def line(stage, live):
    async with BadLine(stage.settings.listen[1]) as line:
        yield line


@pytest.fixture
async def dealt(stage, live):
    party = await stage.party(2)
    await party.deal()
    return party


@pytest.mark.parametrize("is_delivered_late", [False, True])
async def test_a_bid_into_a_silent_socket_is_told_of_and_counts_once(
    stage, phone_for, party, line, is_delivered_late
):
    phone = await phone_for(party.mover, party.board, line.url, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    line.stall()
    await phone.tap("#bid")
    assert await phone.text(".own .said") == "1"
    assert not await phone.count(ASKED)

    await phone.page.clock.run_for(4999)
    assert "connection is slow" in await phone.text(".trouble")
    assert party.table.moves == 0
    await phone.page.clock.run_for(3000)
    if is_delivered_late:
        line.resume()
    await phone.sees("main[aria-busy=false] .own.leads .said", "1")
    assert not await phone.count(".trouble")
    assert (party.state.calls, phone.refusals) == ((Call(0, 1),), [])


async def test_a_move_sent_again_to_a_game_that_has_ended_is_not_refused(stage, phone_for, line):
    party = await stage.party(3)
    await party.begin("society")
    phone = await phone_for(party.mover, party.board, line.url, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    line.stall()
    await phone.tap("#pass")
    await party.play()
    await stage.until(lambda: not party.table)
    line.cut()
    await phone.page.clock.resume()
    await phone.sees(OVER)
    await phone.sees("main[aria-busy=false]")
    assert phone.refusals == []


async def test_seven_and_seven_are_seventy_seven_before_the_server_knows(
    stage, phone_for, dealt, line
):
    await dealt.rig(work_it_out=True, hands=((4, 3, 10, 6), (5, 8, 7, 2)))
    await dealt.say(dealt.people[0], "/number 4316")
    phone = await phone_for(dealt.people[0], dealt.board, line.url)
    seven = await phone.middle_of("#key-7")
    for _ in range(2):
        await phone.tap_at(seven)
    assert "".join((await phone.text(".answer")).split()) == "77"
    await phone.tap("#confirm")
    await stage.until(lambda: dealt.state.plays)
    assert (dealt.state.tallies[0].score, dealt.state.tallies[0].right) == (77, 1)


async def test_cards_that_are_placed_stand_when_time_runs_out(stage, phone_for, dealt, line):
    phone = await phone_for(dealt.people[0], dealt.board, line.url)
    await phone.tap("#card-1")
    await phone.drag("#card-3", "#place-0")
    await phone.drag("#card-0", "#place-2")
    await phone.sees("main[aria-busy=false]")
    await stage.until(lambda: dealt.record.pages)
    await stage.skip(120 + PAGE_LEEWAY + 1)
    # The 2 and the 5 lie where they were put, and the 8 and the 7 follow as they were dealt.
    assert (dealt.state.plays[0].number, dealt.state.plays[0].timed_out) == (2857, True)
    await phone.sees(".notes", "Your time ran out")
    assert "".join(filter(str.isdigit, await phone.text(".places"))) == "2857"
    assert phone.refusals == []


async def test_fiddling_with_cards_on_a_stalled_line_sends_few_presses(phone_for, dealt, line):
    phone = await phone_for(dealt.people[0], dealt.board, line.url, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    line.stall()
    for pressed in [*["5", "8", "Backspace", "Backspace"] * 30, "2", "7"]:
        await phone.page.keyboard.press(pressed)
    await phone.tap("#menu")
    assert not await phone.count("#to-tables" + USABLE)
    line.resume()
    await phone.sees("main[aria-busy=false]")
    assert (dealt.state.drafts[0].order, phone.refusals) == ((3, 2), [])
    assert len(phone.presses) == 10


async def test_a_tap_just_after_a_drag_counts_though_timers_are_held_back(phone_for, dealt):
    phone = await phone_for(dealt.people[0], dealt.board, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    await phone.drag("#card-0", "#place-0")
    await phone.tap("#card-1")
    assert await phone.count(".places .empty") == 2


async def test_a_card_that_is_taken_back_takes_the_confirmation_with_it(stage, phone_for, dealt):
    phone = await phone_for(dealt.people[1], dealt.board)
    for selector in ("#card-0", "#card-1", "#card-2", "#card-3", "#confirm"):
        await phone.tap(selector)
    await stage.until(lambda: dealt.state.drafts[1].ready)
    await phone.tap("#place-0")
    await phone.sees("main[aria-busy=false] #place-0.empty")
    assert not dealt.state.drafts[1].ready


async def test_the_chat_takes_over_from_a_minimised_app_and_calls(stage, phone_for, party):
    mover = party.mover
    phone = await phone_for(mover, party.board)
    await stage.until(lambda: party.record.pages)
    await stage.skip(40)
    assert not party.table.nudged

    await phone.app_says("visibility_changed", {"is_visible": False})
    await stage.until(lambda: party.table.nudged)
    await stage.settle()
    assert not party.record.pages
    call = stage.writes_to(party.chat)[-1]
    assert (call.method, call.params.get("disable_notification", False)) == ("sendMessage", False)
    assert newest_with(party.chat, intents.Play)

    await phone.app_says("visibility_changed", {"is_visible": True})
    await stage.until(lambda: party.record.is_on_page(mover.id))


async def test_on_the_way_to_another_table_the_page_keeps_its_language(stage, phone_for, line):
    party = await stage.party(3, "fa")
    await party.begin("society")
    phone = await phone_for(party.mover, party.board, line.url)
    await phone.sees(ASKED)
    await party.say(party.admin, "/stop")
    await phone.sees(OVER)
    line.refuse()
    await phone.tap("#to-start")
    await phone.sees(".trouble")
    assert await phone.run("return document.dir") == "rtl"
