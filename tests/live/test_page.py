"""The live table in a browser."""

import asyncio
import contextlib

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.browser.driver import Tab
from tests.browser.playing import Player, quick_playground
from tests.live.conftest import skip_without
from tests.live.driving import ASKED, OVER, PLAYING_BACK, USABLE, address_for, key
from tests.live.webkit import NO_WEBKIT, find_webkit, webkit_phone
from tests.support.pages import is_own_turn, keys_of, page_key
from tests.support.stage import RICH_HAND
from tgbot.games.society.model import Bid, Pass
from tgbot.playground.telegram.mini_app import launch_data
from tgbot.reception import intents
from tgbot.tables.model import Presence
from tgbot.tables.progress import with_seat
from tgbot.tables.timing import DAY

FOCUS = "return document.activeElement.id"
# Playwright has no Persian keyboard.
TYPE = "for (const key of arguments[0]) dispatchEvent(new KeyboardEvent('keydown', {key}))"
NOTE_CUES = """const felt = document.querySelector(".felt");
window.cues = [];
const note = () => felt.dataset.cue && cues.push(felt.dataset.cue);
new MutationObserver(note).observe(felt, {attributes: true})"""
MOVING = "return document.getAnimations().filter(each => each.playState === 'running').length"


async def with_computers(stage, game, language="en"):
    """A lobby for a short game."""
    party = await stage.party(1, language)
    await party.lobby(game, computers=2)
    if game == "society":
        await party.set_up(party.people[0], intents.TableRule, rule="short_game")
    return party


async def play_twice(party, phone, game):
    """A game and its rematch. In 1111-9999 each number is checked, since two cards are dragged."""
    moves = 0
    for is_rematch in (False, True):
        if is_rematch:
            await phone.tap(key("g"))
        await phone.tap(key("b"))
        await phone.sees_no("main[data-stage=lobby]")
        table = party.table_id
        moves += await phone.play()
        ended = await party.stage.service.courier.tables.ended(table)
        assert ended.ending.value == "finished"
        assert await phone.count(".crown") > 0
        if game == "digits" and (last := ended.state.reviews[0]).round == ended.state.round:
            in_reverse = [card % 9 or 9 for card in ended.state.hands[0][::-1]]
            assert [*map(int, str(last.play.number))] == in_reverse
    assert moves >= 2


@pytest.mark.parametrize(("game", "language"), [("society", "fa"), ("digits", "ru")])
async def test_a_game_and_its_rematch_by_touch(stage, phone_for, game, language):
    party = await with_computers(stage, game, language)
    phone = await phone_for(party.people[0], party.board)
    await play_twice(party, phone, game)
    assert await phone.run("return document.documentElement.lang") == language
    assert phone.refusals == []
    sent = {name for name, _ in await phone.run("return sent")}
    assert {"web_app_ready", "web_app_trigger_haptic_feedback"} <= sent


@pytest.mark.parametrize(("game", "language"), [("society", "ru"), ("digits", "fa")])
async def test_a_game_and_its_rematch_by_pointer_in_webkit(stage, live, game, language):
    skip_without(find_webkit(), NO_WEBKIT)
    party = await with_computers(stage, game, language)
    address = address_for(live.url, stage.telegram, party.people[0], page_key(party.board))
    async with webkit_phone(address) as phone:
        await play_twice(party, phone, game)


async def tab_to(phone, selector):
    await phone.sees(selector)
    for _ in range(40):
        if await phone.run("return document.activeElement.matches(arguments[0])", selector):
            return
        await phone.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {selector}")


async def enter(phone):
    # Sooner, it would be taken for the echo of the last.
    await asyncio.sleep(0.45)
    await phone.page.keyboard.press("Enter")


async def is_asked_by_keyboard(phone):
    while True:
        await phone.sees(f"{ASKED}, {OVER}, {PLAYING_BACK}")
        if await phone.count(f"{ASKED}, {OVER}"):
            return await phone.count(ASKED)
        await phone.page.keyboard.press("Escape")


async def test_an_auction_is_played_by_keyboard_and_the_focus_stays(stage, phone_for, party):
    await party.rig(lots=party.state.lots[:3])
    phone = await phone_for(party.people[0], party.board)
    await phone.sees(ASKED)
    await phone.run(TYPE, "1۲")
    await phone.page.keyboard.press("ArrowUp")
    await enter(phone)
    await stage.until(lambda: party.table.moves)
    for person in party.people[1:]:
        await party.move(person, Pass())
    await is_asked_by_keyboard(phone)
    await tab_to(phone, "#pay")
    await enter(phone)
    for _ in range(2):
        assert await is_asked_by_keyboard(phone)
        assert party.state.sales[0].paid == (13,)
        if len(party.state.sales) == 1:
            await tab_to(phone, "#pass")
        assert await phone.run(FOCUS) == "pass"
        await enter(phone)
        await phone.sees("main[aria-busy=false] .near .said")
        for person in party.people[1:]:
            await party.move(person, Pass())
    assert not await is_asked_by_keyboard(phone)


async def test_digits_is_played_by_keyboard(stage, phone_for):
    party = await with_computers(stage, "digits")
    await party.set_up(party.people[0], intents.TableRule, rule="work_it_out")
    phone = await phone_for(party.people[0], party.board)
    await tab_to(phone, key("b"))
    await enter(phone)
    await phone.sees_no("main[data-stage=lobby]")
    table = party.table_id
    while await is_asked_by_keyboard(phone):
        if question := party.state.question:
            typed = str(question.play.difference)[::-1]
        else:
            typed = "".join(str(card % 9 or 9) for card in party.state.hands[0])
        for pressed in (typed[0], "Backspace", *typed):
            await phone.page.keyboard.press(pressed)
        await enter(phone)
    tally = (await stage.service.courier.tables.ended(table)).state.tallies[0]
    assert tally.right == len(tally.scores) > 0
    assert phone.refusals == []


async def test_any_amount_is_bid_with_its_cost_and_paying_says_what_is_amiss(stage, phone_for):
    party = await stage.party(3, names=("<img src=x>", "B", "C"))
    await party.auction((15, 14, 9, 5, 4, 0), RICH_HAND, RICH_HAND)
    first, second, third = party.people
    phone = await phone_for(first, party.board)
    await phone.sees(".own .name", "<img src=x>")
    await phone.tap("#money-3")
    await phone.tap("#higher")
    await phone.sees(".verdict", "It would cost you 9")
    await phone.tap("#money-2")
    await phone.tap("#money-3")
    await phone.sees(".verdict", "exactly")
    await phone.tap("#bid")
    await stage.until(lambda: party.table.moves)

    await stage.stop()
    await phone.sees(".trouble", "play on in the chat")
    await stage.start()
    await party.say(second, "/pass")
    await party.say(third, "/pass")
    await phone.sees("#pay")
    await phone.page.reload()
    for position, total, verdict in ((0, 29, "too much"), (0, 14, "✔"), (1, 0, "14 more")):
        await phone.tap(f"#money-{position}")
        await phone.sees(".sum", str(total))
        await phone.sees(".verdict", verdict)
        assert await phone.count("#pay" + USABLE) == (total == 14)
    await phone.tap("#money-2")
    await phone.tap("#money-3")
    await phone.tap("#pay")
    await stage.until(lambda: party.state.sales)
    assert party.state.sales[0].paid == (9, 5)


@contextlib.asynccontextmanager
async def at_a_sale(party, phone):
    """The reader has passed, the second has bought, and the reader is to begin the next lot."""
    await party.rig(turn=1)
    await party.move(party.people[1], Bid(1))
    await party.move(party.people[2], Pass())
    await phone.is_to_move()
    async with phone.held_at(".hammer", after="#pass"):
        yield


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_a_sale_is_seen_and_a_tap_only_skips_it(phone_for, party, motion):
    phone = await phone_for(party.people[0], party.board, reduced_motion=motion)
    async with at_a_sale(party, phone):
        await phone.sees(".latest", "buys for 1")
        await phone.sees(".cued .paid", "1")
        moved = await phone.run("return document.querySelector('.lot').getAnimations().length")
        assert bool(moved) == (motion != "reduce")
        assert moved or not await phone.run(MOVING)
        await phone.tap_at(await phone.middle_of("#bid"))
        await phone.sees(".caption", "Lot 2")
    assert await phone.count(ASKED)
    assert len(phone.presses) == 1


async def test_what_is_played_back_ends_before_the_readers_own_time_begins(stage, phone_for):
    await stage.start(computer_pause=0.2)
    party = await stage.party(1)
    await party.begin("society", computers=6, turn=0, banker=0)
    phone = await phone_for(party.people[0], party.board, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    await phone.run(NOTE_CUES)
    await phone.tap("#pass")
    await stage.until(lambda: party.state.sales and party.state.turn == 0)
    await phone.has_heard(lambda frame: frame["page"] == 2 and is_own_turn(frame))
    assert await phone.count(PLAYING_BACK)
    await phone.page.clock.run_for(5100)
    assert await phone.count(ASKED)
    assert {"call", "sale"} == {*await phone.run("return cues")}
    assert await phone.text(".clock") >= "01:00"


async def test_a_double_tap_that_skips_a_call_makes_no_bid(phone_for, party):
    first, *others = party.people
    for person in others:
        await party.whisper(person, "/limit 9")
    phone = await phone_for(first, party.board, clock=True)
    await phone.sees(ASKED)
    await phone.stop_the_clock()
    await phone.tap("#bid")
    await phone.has_heard(lambda frame: frame["felt"]["bidding"]["least"] == 4)
    await phone.page.clock.run_for(500)
    assert await phone.count(PLAYING_BACK)
    at = await phone.middle_of("#bid")
    for _ in range(2):
        await phone.tap_at(at)
    assert (await phone.count(ASKED), len(phone.presses)) == (1, 1)


async def test_an_amount_that_has_been_outbid_is_not_raised_unasked(phone_for, party):
    first, second, _ = party.people
    phone = await phone_for(second, party.board)
    await phone.tap("#money-10")
    await party.say(first, "/bid 20")
    await phone.sees(ASKED)
    await phone.sees(".verdict.warns", "21")
    assert not await phone.count("#bid" + USABLE)
    await phone.tap("#higher")
    await phone.sees("#bid" + USABLE, "21")


async def test_coming_back_counts_while_a_sale_is_played_back(stage, phone_for, party):
    (first, *others), table = party.people, page_key(party.board)
    await party.tamper(
        lambda table: with_seat(table, 0, replace(table.seats[0], presence=Presence.AWAY))
    )
    await stage.until(lambda: party.table.moves)
    phone = await phone_for(first, table, clock=True)
    await phone.sees(".choices .key")
    await phone.stop_the_clock()
    for person in others:
        await stage.until(lambda person=person: party.mover is person)
        await party.say(person, "/pass")
    await phone.has_heard(lambda frame: frame["page"] == 2)
    await phone.tap_at(await phone.middle_of(".is-playing-back .choices .key"))
    await stage.until(lambda: party.table.seats[0].playing)


async def test_agreeing_to_stop_is_confirmed_first(stage, live, phone_for, party):
    phone = await phone_for(party.people[0], party.board)
    asker = await live.open(party.people[2], party.board)
    await asker.press(keys_of(asker.frame, intents.Stop)[0])
    await phone.tap(".choices " + key("s"))
    await phone.sees(".sheet", "with no result")
    assert phone.presses == []
    await phone.tap(".sheet " + key("s"))
    await phone.sees(OVER)


async def test_a_lobby_that_everyone_has_left_is_drawn(stage, phone_for):
    party = await stage.party(1)
    await party.lobby("digits")
    phone = await phone_for(party.admin, party.board)
    await phone.sees(".seat")
    await party.tamper(lambda table: replace(table, seats=()))
    await phone.sees_no(".seat")
    await phone.sees(key("j"))


async def test_a_double_tap_is_one_tap(stage, phone_for):
    party = await stage.party(1)
    await party.lobby("digits")
    phone = await phone_for(party.people[0], party.board, clock=True)
    at = await phone.middle_of(key("c"))
    await phone.stop_the_clock()
    await phone.tap_at(at)
    await phone.sees(".seat", "Squirrel")
    await phone.sees("main[aria-busy=false]")
    await phone.tap_at(at)
    assert len(phone.presses) == 1
    await phone.page.clock.run_for(500)
    await phone.tap_at(at)
    await phone.sees(".seat", "Fox")


async def test_the_bell_leads_to_another_table_and_back_to_the_amount_that_was_chosen(
    stage, phone_for, party
):
    other = party.in_another_group("Work")
    await other.auction()
    phone = await phone_for(party.mover, party.board, clock=True)
    await phone.tap("#higher")
    bell = await phone.middle_of("#elsewhere")
    await phone.stop_the_clock()
    await phone.tap_at(bell)
    await phone.sees(".toast", "Work")
    await phone.sees("#amount", "1")
    await phone.sees("#elsewhere")
    # The second half of a slow double tap.
    await phone.page.clock.run_for(700)
    await phone.touch(bell)
    await phone.page.clock.resume()
    await phone.tap("#money-0")
    assert await phone.text("#amount") == "15"
    assert "Friends" not in (await phone.text(".notices"))
    await phone.tap("#elsewhere")
    await phone.sees(".toast", "Friends")
    await phone.sees("#amount", "2")


async def test_the_apps_back_button_closes_a_sheet(phone_for, party):
    phone = await phone_for(party.people[0], party.board)
    await phone.tap("#menu")
    await phone.sees(".sheet")
    await phone.app_says("back_button_pressed")
    assert not await phone.count(".sheet")
    sent = await phone.run("return sent")
    shown = [data["is_visible"] for name, data in sent if name == "web_app_setup_back_button"]
    assert shown == [True, False]


@pytest.mark.parametrize("trouble", ["cannot run", "does not load"])
async def test_without_its_script_the_page_says_to_play_in_the_chat(live, browser, trouble):
    page = await browser.new_page(java_script_enabled=trouble != "cannot run")
    if trouble == "does not load":
        await page.route("**/*.{js,css}", lambda route: route.abort())
    await page.goto(live.url)
    for advice in ("play in the chat", "играйте в чате", "بازی کنید"):
        await expect(page.get_by_text(advice)).to_be_visible()


async def test_a_forged_or_stale_launch_is_shown_nothing(stage, phone_for, party):
    person, table = party.mover, page_key(party.board)
    forged = launch_data("1:another", person, table)
    stale = launch_data(stage.telegram.token, person, table, at=stage.now() - 2 * DAY)
    for data in (forged, stale):
        phone = await phone_for(person, table, data=data)
        await phone.sees(".trouble", "Open it again from the chat")
        assert phone.received == []


async def test_the_playground_opens_it_with_signed_launch_data(browser):
    async with quick_playground(live=True) as (address, _):
        tab = await Tab.open(browser, address, locale="ru")
        await tab.add_bot()
        await Player(tab).open_lobby("digits", computers=1)
        async with tab.page.expect_popup() as opened:
            await tab.group.locator(".key", has_text="🃏").click()
        await expect((await opened.value).locator(".own .name")).to_have_text(tab.name)
