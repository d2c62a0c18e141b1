"""What a page is sent: every moment of the game, in few bytes, and never a dead end."""

import asyncio
import json
import re
from functools import partial
from itertools import product
from random import Random

import pytest
from aiohttp import WSCloseCode
from msgspec.structs import replace

from tests.reception.tables import Seated
from tests.support.pages import data_of, is_own_turn, keys_of, page_key, patched, play_out
from tests.support.players import newest_with
from tests.support.stage import RICH_HAND, readable
from tgbot.games.digits.arithmetic import closest
from tgbot.games.interface import Refusal
from tgbot.games.society.model import Bid, Pass
from tgbot.games.society.payments import ways_to_pay
from tgbot.i18n.words import words_in
from tgbot.live import drawing, own_tables
from tgbot.live.patches import Patcher
from tgbot.live.server import PAGES_PER_PERSON
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault
from tgbot.tables.model import Options, Presence
from tgbot.tables.schedule import PAGE_LEEWAY


def cues(page):
    return [beat["cue"]["kind"] for beat in page.beats]


def said(frame):
    return [readable(sitter["spot"]["said"]) for sitter in frame["sitters"]]


def text_of(frame):
    return readable("\n".join(frame["felt"]["lines"]))


def test_patches_lead_from_each_frame_to_the_next():
    chance = Random(1)

    def some(make):
        return [make() for _ in range(chance.randrange(4))]

    def key():
        return {name: chance.choice([None, 0, "", "a"]) for name in chance.sample("xyz", 2)}

    patcher = Patcher()
    held = json.loads(patcher.message_for(b'{"rows": null}'))
    for _ in range(500):
        after = {"rows": chance.choice([None, *[some(lambda: some(key))] * 4])}
        held = patched(held, json.loads(patcher.message_for(json.dumps(after).encode()))[0])
        assert held == after


def test_spectators_share_the_patches_of_a_long_playback():
    frames = [json.dumps({"beat": number}).encode() for number in range(40)]
    first, second = ([*map(Patcher().message_for, frames)] for _ in range(2))
    assert all(one is other for one, other in zip(first, second, strict=True))


async def test_every_amount_has_its_true_cost(stage, live):
    party, hand = await stage.party(3), (15, 15, 9, 4, 4, 0)
    await party.auction(hand, RICH_HAND, RICH_HAND)
    bidding = (await live.open(party.mover, party.board)).frame["felt"]["bidding"]
    assert (bidding["least"], bidding["most"]) == (1, 47)
    for amount in range(1, 48):
        assert bidding["dearer"].get(str(amount), amount) == sum(ways_to_pay(hand, amount)[0])


async def test_whoever_spends_their_last_money_sees_every_sale_and_the_purses_opened(stage, live):
    party = await stage.party(1)
    await party.begin("society", computers=2, turn=0, banker=0, hands=((99,), *[RICH_HAND] * 2))
    page = await live.open(party.people[0], party.board)
    await page.press(data_of(page.frame, ["b", 99]))
    await page.until(lambda: page.frame["stage"] == "over")

    sales, owned = [beat for beat in page.beats if beat["cue"]["kind"] == "sale"], [[], [], []]
    assert len(sales) == len(page.frame["felt"]["earlier"]) > 5
    assert sales[0]["cue"] == {"kind": "sale", "seat": 0, "cards": ["99"]}
    for number, beat in enumerate(sales, 1):
        assert beat["felt"]["caption"] == f"Lot {number} of 16"
        assert [sitter["spot"]["owned"] for sitter in beat["sitters"]] == owned
        assert not any("💰" in each for each in said(beat))
        if (buyer := beat["cue"]["seat"]) is not None:
            owned[buyer].append(beat["felt"]["lot"]["sign"])
    assert [sitter["spot"]["owned"] for sitter in page.frame["sitters"]] == owned
    assert cues(page)[-6:] == ["sale", *["reveal"] * 4, "summary"]
    opened = [sum("💰" in each for each in said(beat)) for beat in page.beats[-5:]]
    assert opened == [0, 1, 2, 3, 3]
    assert said(page.beats[-1])[0] == "❌ 💰 0"
    assert not any(sitter["won"] for beat in page.beats for sitter in beat["sitters"])


async def test_bids_by_limits_are_shown_one_by_one(live, party):
    first, second, third = party.people
    page = await live.open(first, party.board)
    for person in (second, third):
        await party.whisper(person, "/limit 9")
    await page.press(data_of(page.frame, ["b", 1]))
    steps = [said(frame) for frame in (*page.beats, page.frame)]
    assert steps == [["1", "", ""], ["1", "2", ""], ["1", "2", "3"]]


async def test_a_seat_that_has_bid_twice_in_one_go_is_shown_to_bid_twice(live, party):
    first, second, third = party.people
    page = await live.open(party.admin, party.board)
    for person, limit in ((second, 3), (third, 9)):
        await party.whisper(person, f"/limit {limit}")
    await party.whisper(first, "/limit 5")
    await page.until(lambda: page.frame["sitters"][2]["spot"]["said"] == "5")
    steps = [" ".join(said(frame)) for frame in (*page.beats, page.frame)]
    assert steps == ["1  ", "1 2 ", "1 2 3", "4 2 3", "4 pass 3", "4 pass 5", "pass pass 5"]


async def test_the_clock_has_the_pages_extra_time_from_the_first_frame_on(stage, live, party):
    began, watcher = stage.now(), await live.open(party.admin, party.board)
    own = await live.open(party.mover, party.board)
    await watcher.until(lambda: len(watcher.frames) == 2)
    left = [frame["clock"][0] for frame in (watcher.frames[0], own.frames[0], watcher.frame)]
    spent = stage.now() - began + 0.2
    assert left[1] == left[2] == pytest.approx(left[0] + PAGE_LEEWAY, abs=spent)


@pytest.mark.parametrize("closes_the_lot", [False, True])
async def test_a_time_out_does_not_look_like_a_pass(stage, live, party, closes_the_lot):
    first, second, third = party.people
    await party.move(first, Bid(1))
    if closes_the_lot:
        await party.move(second, Pass())
    late = third if closes_the_lot else second
    watcher, own = [await live.open(each, party.board) for each in (party.admin, late)]
    await stage.until(lambda: party.record.pages)
    await stage.skip(60 + PAGE_LEEWAY - 2)
    assert party.mover is late
    await stage.skip(3)
    await watcher.until(lambda: watcher.beats)
    assert f"{late.name}: time is up" in readable(watcher.beats[0]["felt"]["latest"])
    await own.until(lambda: "Your time ran out" in text_of(own.frame))
    assert "only watching" in text_of(watcher.frame)


async def test_the_others_are_shown_who_leaves(live, party):
    leaver = party.people[2]
    stays, goes = [await live.open(each, party.board) for each in (party.mover, leaver)]
    await goes.press(keys_of(goes.frame, intents.Leave)[0])
    await stays.until(lambda: stays.frame["sitters"][2]["computer"])
    (beat,) = stays.beats
    assert f"{leaver.name} leaves" in readable(beat["felt"]["latest"])


async def test_no_computer_is_said_to_take_the_seat_of_the_last_to_leave(stage, live):
    party = await stage.party(1)
    await party.lobby("society", computers=2)
    await party.press(party.people[0], intents.Begin)
    watcher, own = [await live.open(each, party.board) for each in (party.admin, party.people[0])]
    await own.press(keys_of(own.frame, intents.Leave)[0])
    await watcher.until(lambda: "table is closed" in text_of(watcher.frame))
    assert not any("takes the seat" in beat["felt"]["latest"] for beat in watcher.beats)


async def test_after_a_time_out_in_digits_the_closest_number_is_still_told(stage, live):
    party = await stage.party(3)
    await party.deal()
    page = await live.open(party.mover, party.board)
    cards = [card["value"] for card in page.frame["felt"]["holding"]["cards"]]
    best = closest(cards, int(re.search(r"\d+", page.frame["felt"]["status"])[0]))
    await stage.until(lambda: party.record.pages)
    await stage.skip(page.frame["clock"][0] + 1)
    await page.until(lambda: "Your time ran out" in text_of(page.frame))
    assert f"The closest number was {best}." in text_of(page.frame)


async def test_each_move_of_digits_is_shown_with_its_subtraction_up_to_the_last(stage, live):
    party = await stage.party(1)
    await party.lobby("digits", computers=3)
    page = await live.open(party.people[0], party.board)
    await page.press(keys_of(page.frame, intents.Begin)[0])
    table = party.table_id
    await play_out(page, Random(1))

    shown = {readable(each["felt"]["latest"]) for each in (*page.frames, *page.beats)} - {""}
    state = (await stage.service.courier.tables.ended(table)).state
    assert len(shown) >= sum(len(tally.scores) for tally in state.tallies)
    assert readable(page.beats[-1]["felt"]["latest"]).endswith(f"= {state.plays[-1].difference}")
    assert cues(page).count("summary") == state.round - 1
    for frame in (frame for frame in page.frames if frame["stage"] == "play"):
        spots, felt = [sitter["spot"] for sitter in frame["sitters"]], frame["felt"]
        rows = [(spot["cards"], spot["suits"]) for spot in spots] + [(felt["row"], felt["suits"])]
        cards = [(rank[0], suit) for row in rows for rank, suit in zip(*row, strict=True)]
        assert len(set(cards)) == len(cards) == 20


async def play_with_care(page):
    """The closest number, a card at a time, as the page sends it."""
    while await page.until(lambda: page.frame["stage"] == "over" or is_own_turn(page.frame), 60):
        if (frame := page.frame)["stage"] == "over":
            return
        cards = [card["value"] for card in frame["felt"]["holding"]["cards"]]
        best = closest(cards, int(re.search(r"\d+", frame["felt"]["status"])[0]))
        for move in (*(["c", at] for at in range(4)), ["n", best]):
            assert not (await page.press(data_of(frame, move)))["refused"]


@pytest.mark.parametrize(
    ("game", "seats"), [("society", 3), ("society", 7), ("digits", 2), ("digits", 8)]
)
async def test_a_move_sends_a_page_less_than_a_kilobyte(stage, live, game, seats):
    """In Persian, whose letters and digits take the most bytes."""
    party = await stage.party(seats, "fa")
    await party.begin(game)
    table, pages = party.table_id, [await live.open(each, party.board) for each in party.people]
    at_first = sum(page.bytes_received for page in pages)
    play = play_with_care if game == "digits" else partial(play_out, chance=Random(1))
    await asyncio.gather(*map(play, pages))
    moves = (await stage.service.courier.tables.ended(table)).moves
    average = (sum(page.bytes_received for page in pages) - at_first) / seats / moves
    print(f"{game} at {seats} seats: {average:.0f} bytes a move, over {moves} moves")
    assert average < 1000


async def test_among_300_spectators_only_whoever_asks_is_drawn_for(stage, live, party, monkeypatch):
    key, mover = page_key(party.board), party.mover
    crowd = [stage.telegram.add_person("Onlooker") for _ in range(300)]
    own = await live.open(mover, key)
    pages = [await live.open(each, key) for each in crowd]
    drawn, draw = [], drawing.frame
    monkeypatch.setattr(drawing, "frame", lambda *parts: drawn.append(parts) or draw(*parts))

    rules = await pages[0].press(keys_of(pages[0].frame, intents.Show)[0])
    assert (rules["sheet"], "/bid" in rules["text"]) == (True, False)
    assert len(drawn) == 0
    await pages[1].close()
    pages[1] = await live.open(crowd[1], key)
    await own.close()
    own = await live.open(mover, key)
    assert len(drawn) == 2

    await own.press(keys_of(own.frame)[0])
    for page in pages:
        await page.until(lambda page=page: len(page.frames) == 2)
    assert len(drawn) == 4


async def test_an_answer_follows_the_frame_that_shows_its_press(live, party):
    page = await live.open(party.mover, party.board)
    await page.press(data_of(page.frame, ["b", 17]))
    assert said(page.frame)[0] == "17"


async def test_presses_in_a_burst_count_in_order_despite_the_guard_on_double_taps(stage, live):
    stage.tap_guard = 5
    await stage.start()
    party = await stage.party(1)
    page = await live.open(party.people[0], "")
    opened = await page.press(intents.button_data(intents.Open("digits")))
    page = await live.open(party.people[0], opened["go_to"])
    await page.press(keys_of(page.frame, intents.Begin)[0])
    await page.until(lambda: is_own_turn(page.frame))
    moves = (["c", 2], ["c", 0], ["u", 1], ["c", 3])
    answers = await asyncio.gather(*(page.press(data_of(page.frame, move)) for move in moves))
    assert [answer["refused"] for answer in answers] == [False] * 4
    assert page.frame["felt"]["holding"]["picked"] == [2, 3]


async def test_a_page_that_connects_again_takes_the_place_of_its_silent_sockets(live, party):
    pages = [
        await live.open(party.mover, party.board, name="one") for _ in range(PAGES_PER_PERSON + 2)
    ]
    await pages[-2].until(lambda: pages[-2].closed)
    await pages[-1].socket.send_str("null")
    assert await pages[-1].until(lambda: pages[-1].heartbeats)


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_page_from_before_an_upgrade_gets_whole_frames_and_the_chats_buttons(
    stage, live, game
):
    party = await stage.party(3)
    await (party.auction() if game == "society" else party.deal())
    page = await live.open(party.mover, party.board, name="")
    felt = page.frame["felt"]
    assert felt["holding"] is None
    assert (await page.press(felt["buttons"][0][0]["callback_data"]))["text"]
    assert page.bytes_received > 1.5 * len(
        json.dumps(page.frames[0], ensure_ascii=False, separators=",:")
    )
    assert page.beats == []


async def test_a_page_from_before_an_upgrade_keeps_the_guard_and_the_tables_own_lines(stage, live):
    stage.tap_guard = 60
    party = await stage.party(3)
    await party.deal()
    await stage.start()
    voter = await live.open(party.people[1], party.board)
    await voter.press(keys_of(voter.frame, intents.Stop)[0])
    new, old = [await live.open(party.mover, party.board, name=name) for name in ("new", "")]
    assert "stop" in old.frame["felt"]["lines"][0]
    assert old.frame["felt"]["lines"][0] == new.frame["felt"]["lines"][0]
    await old.press(data_of(old.frame, ["n", 5872]))
    assert readable((await old.press(data_of(old.frame, ["c", 0])))["text"]) == notices.SECOND_TAP


async def test_a_heartbeat_is_answered_while_a_press_takes_its_time(
    stage, live, party, monkeypatch
):
    page, playing = await live.open(party.mover, party.board), stage.service.reception.playing
    ask, may_go_on = playing.ask, asyncio.Event()

    async def slowly(*request):
        await may_go_on.wait()
        return await ask(*request)

    monkeypatch.setattr(playing, "ask", slowly)
    await page.socket.send_json({"id": "slow", "data": data_of(page.frame, ["b", 1])})
    await page.socket.send_str("null")
    await page.until(lambda: page.heartbeats)
    assert party.table.moves == 0
    may_go_on.set()
    await page.until(lambda: said(page.frame)[0] == "1")


async def test_the_start_page_lists_ones_tables_with_those_that_wait_first(stage, live, party):
    second = party.people[1]
    await party.whisper(second, "/practice")
    start = await live.open(second, "")
    invited = await start.press(intents.button_data(intents.Invite("digits")))
    await party.move(party.mover, Bid(1))
    tables = (await live.open(second, "")).frame["tables"]
    listed = [(each["key"], each["awaits_reader"]) for each in tables]
    assert listed == [(page_key(party.board), True), (invited["go_to"], False)]
    assert (await start.press(intents.button_data(intents.Stop(party.table_id))))["refused"]


async def test_a_page_is_told_while_another_table_waits_for_its_person(
    stage, live, party, monkeypatch
):
    monkeypatch.setattr(own_tables, "_LOOK_SECONDS", 0.05)
    first, second, _ = party.people
    # A game for one waits for them too, all along.
    await party.whisper(second, "/practice")
    start = await live.open(second, "")
    lobby = (await start.press(intents.button_data(intents.Invite("digits"))))["go_to"]
    await start.close()
    page, here = await live.open(second, lobby), await live.open(second, party.board)
    older = await live.open(second, lobby, name="")
    await party.move(first, Bid(1))
    await page.until(lambda: page.turn_elsewhere == page_key(party.board))
    reopened = await live.open(second, lobby)
    await reopened.until(lambda: reopened.turn_elsewhere == page_key(party.board))
    assert here.turn_elsewhere == older.turn_elsewhere == ""
    await here.until(lambda: is_own_turn(here.frame))
    await here.press(data_of(here.frame, ["b", 2]))
    await reopened.until(lambda: not reopened.turn_elsewhere)


@pytest.mark.parametrize("slow_seconds", [12 * 3600, 0])
async def test_of_two_tables_that_wait_the_page_leads_to_the_more_urgent(
    stage, live, party, slow_seconds
):
    await party.tamper(lambda table: replace(table, options=Options(slow_seconds)))
    quick = party.in_another_group("Quick")
    await quick.auction()
    assert quick.mover is party.mover
    start = await live.open(party.mover, "")
    lobby = (await start.press(intents.button_data(intents.Invite("digits"))))["go_to"]
    page = await live.open(party.mover, lobby)
    assert await page.until(lambda: page.turn_elsewhere) == page_key(quick.board)


@pytest.mark.logs_errors
async def test_a_page_that_could_not_be_sent_a_frame_connects_again(live, party, monkeypatch):
    page = await live.open(party.mover, party.board)
    monkeypatch.setattr(Patcher, "message_for", lambda *_: 1 / 0)
    await party.move(party.mover, Bid(1))
    await page.until(lambda: page.closed)
    assert page.socket.close_code == WSCloseCode.TRY_AGAIN_LATER


@pytest.mark.parametrize("offer", [0, 1], ids=["with computers", "with friends"])
async def test_someone_who_has_never_opened_the_chat_plays_from_the_start_page(stage, live, offer):
    person = stage.telegram.add_person("Eve")
    start = await live.open(person, "")
    data = start.frame["games"][1]["buttons"][offer]["callback_data"]
    key = (await start.press(data))["go_to"]
    await stage.settle()
    assert (await start.press(data))["go_to"] == key
    page = await live.open(person, key)
    await page.press(keys_of(page.frame, intents.AddComputer)[0])
    await page.press(keys_of(page.frame, intents.Begin)[0])
    await play_out(page, Random(1))
    assert any(sitter["won"] for sitter in page.frame["sitters"])


@pytest.mark.parametrize("kind", [intents.Stop, intents.Pause])
async def test_a_vote_comes_with_a_button_for_whoever_has_yet_to_agree(live, party, kind):
    first, second = [await live.open(each, party.board) for each in party.people[1:]]
    (data,) = keys_of(first.frame, kind)
    await first.press(data)
    await second.until(lambda: "must agree" in text_of(second.frame))
    assert first.frame["felt"]["buttons"] == []
    assert second.frame["felt"]["buttons"][0][0]["callback_data"] == data


async def test_with_everyone_away_nobody_is_said_to_think(stage, live, party):
    page = await live.open(party.mover, party.board)
    await party.tamper(
        lambda table: replace(
            table, seats=tuple(replace(seat, presence=Presence.AWAY) for seat in table.seats)
        )
    )
    await page.until(lambda: "paused until someone comes back" in text_of(page.frame))
    assert page.frame["prompt"] == ""
    assert not any(sitter["to_move"] for sitter in page.frame["sitters"])


async def two_at_the_result(stage, live):
    party = await stage.party(2)
    await party.begin("digits")
    pages = [await live.open(each, party.board) for each in party.people]
    await asyncio.gather(*(play_out(page, Random(1)) for page in pages))
    return party, *pages


async def test_whoever_is_still_at_the_result_is_told_of_a_rematch(stage, live):
    party, first, second = await two_at_the_result(stage, live)
    (data,) = keys_of(first.frame, intents.Rematch)
    lobby = (await first.press(data))["go_to"]
    await second.until(lambda: f"{party.people[0].name} invites you" in text_of(second.frame))
    assert "invites" not in text_of(first.frame)
    await party.tamper(lambda table: replace(table, barred=(party.people[1].id,)))
    await second.until(lambda: "invites" not in text_of(second.frame))
    await party.tamper(lambda table: replace(table, barred=()))
    assert (await second.press(data))["go_to"] == lobby


async def test_a_rematch_that_has_begun_without_one_leads_on_to_another_table(stage, live):
    party, quick, late = await two_at_the_result(stage, live)
    (data,) = keys_of(quick.frame, intents.Rematch)
    key = (await quick.press(data))["go_to"]
    lobby = await live.open(party.people[0], key)
    for kind in (intents.AddComputer, intents.Begin):
        await lobby.press(keys_of(lobby.frame, kind)[0])
    for answer in [await late.press(data, "sent-twice") for _ in range(2)]:
        assert (answer["go_to"], answer["refused"]) == (key, False)
        assert notices.REMATCH_HAS_NO_SEAT in answer["text"]
    watching = await live.open(party.people[1], key)
    (another,) = keys_of(watching.frame, intents.AnotherTable)
    assert (await watching.press(another))["go_to"] not in ("", key)


async def test_a_refused_rematch_that_is_sent_again_is_told_the_same_reason(stage, live):
    party, first, second = await two_at_the_result(stage, live)
    (data,) = keys_of(first.frame, intents.Rematch)
    await first.press(data)
    await party.tamper(lambda table: replace(table, barred=(party.people[1].id,)))
    once, again = [await second.press(data, "sent-twice") for _ in range(2)]
    assert once == again
    assert again["refused"]
    assert notices.explain(words_in("en"), Refusal(TableFault.BARRED)) in again["text"]


async def test_a_rematchs_lobby_names_those_who_may_yet_come(stage, live):
    party = await stage.party(3)
    await party.begin("digits")
    *pages, leaver = [await live.open(each, party.board) for each in party.people]
    await leaver.press(keys_of(leaver.frame, intents.Leave)[0])
    await asyncio.gather(*(play_out(page, Random(1)) for page in pages))
    (data,) = keys_of(pages[0].frame, intents.Rematch)
    lobby = (await pages[0].press(data))["go_to"]
    asker, watcher = [await live.open(each, lobby) for each in (party.people[0], party.admin)]
    assert f"Invited to this rematch: {party.people[1].name}\n" in text_of(asker.frame)
    assert "Invited" not in text_of(watcher.frame)
    await pages[1].press(data)
    await asker.until(lambda: len(asker.frame["sitters"]) == 2)
    assert "Invited" not in text_of(asker.frame)


async def test_every_button_of_a_stopped_game_works(stage, live, party):
    page = await live.open(party.mover, party.board)
    await party.say(party.admin, "/stop")
    await page.until(lambda: page.frame["stage"] == "over")
    keys = keys_of(page.frame, intents.InChat | intents.AtTable)
    answers = [await page.press(data) for data in keys]
    assert [answer["refused"] for answer in answers] == [False] * len(keys)
    assert answers[0]["go_to"]


@pytest.mark.parametrize("home", ["group", "inline"])
async def test_whoever_cannot_be_placed_in_the_chat_is_sent_to_join_there(stage, live, home):
    party = await stage.party(2)
    if home == "group":
        await party.say(party.people[0], "/digits")
        key, newcomer = page_key(party.board), stage.telegram.add_person("Quiet")
    else:
        key, newcomer = (await Seated.open(stage, party, "inline", begun=False)).key(), party.admin
    # An iPhone names the bot's chat, whatever chat the page is opened from.
    page = await live.open(newcomer, key, chat=party.private(newcomer))
    answer = await page.press(keys_of(page.frame, intents.Join)[0])
    assert (readable(answer["text"]), answer["leads_back"]) == (notices.JOIN_IN_CHAT, True)


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_review_has_a_step_for_the_start_and_for_each_auction_or_round(stage, live, game):
    party = await stage.party(3)
    await party.begin(game)
    key, table = page_key(party.board), party.table_id
    await party.play()
    page = await live.open(party.people[0], key)
    steps = (await page.press(keys_of(page.frame, intents.Review)[0], seconds=100))["steps"]
    state = (await stage.service.courier.tables.ended(table)).state
    assert len(steps) == 1 + (len(state.sales) if game == "society" else state.round)
    at_the_end = [sitter["spot"]["figures"] for sitter in page.frame["sitters"]]
    assert [spot["figures"] for spot in steps[-1]["spots"]] == at_the_end
    assert newest_with(party.chat, intents.Rematch)


async def test_a_move_on_a_page_is_drawn_once_for_each_player(stage, live, party, monkeypatch):
    pages = [await live.open(each, party.board) for each in party.people]
    await stage.until(lambda: len(party.record.pages) == len(pages))
    await stage.settle()
    drawn, frame = [], drawing.frame

    def counted(scene, *more):
        drawn.append((scene.table.stamp.moves, scene.reader))
        return frame(scene, *more)

    monkeypatch.setattr(drawing, "frame", counted)
    for moves, page in enumerate(pages, 1):
        await page.until(partial(lambda own: is_own_turn(own.frame), page))
        await page.press(data_of(page.frame, ["b", moves]))
    assert [each for each in drawn if each[0]] == [*product((1, 2, 3), range(3))]
