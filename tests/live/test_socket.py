"""The live table's server, through its socket."""

import asyncio
import json
import re
from dataclasses import replace
from random import Random

import pytest
from aiohttp import WSCloseCode
from msgspec.structs import replace as with_fields

from tests.support.pages import is_own_turn, keys_of, page_key, play_out
from tests.support.players import newest_with
from tests.support.ports import HOST, free_port
from tests.support.stage import readable
from tgbot.games.society.model import Pass
from tgbot.live.launch_data import Signatures
from tgbot.live.probe import problems_at
from tgbot.live.server import CROWDED, PAGES_PER_PERSON, REFUSED
from tgbot.live.sockets import LARGEST_MESSAGE
from tgbot.playground.telegram.mini_app import launch_data
from tgbot.reception import intents
from tgbot.service import Tuning, serving
from tgbot.tables.rearranging import OpenPage
from tgbot.tables.schedule import PAGE_LEEWAY
from tgbot.tables.timing import DAY
from tgbot.tables.venues import PRESENCE_SECONDS

# From aiogram's tests.
VECTOR = (
    "auth_date=1650385342&user=%7B%22id%22%3A42%2C%22first_name%22%3A%22Test%22%7D&query_id=test"
    "&hash=46d2ea5e32911ec8d30999b56247654460c0d20949b6277af519e76271182803"
)


def test_a_published_launch_holds_for_a_day_and_for_its_own_token():
    check = Signatures("42:TEST").launch
    assert check(VECTOR, 1650385342 + DAY).user.id == 42
    assert check(VECTOR, 1650385343 + DAY) is None
    assert Signatures("42:OTHER").launch(VECTOR, 1650385342) is None
    for forged in (VECTOR.replace("42", "43", 2), VECTOR + "&user=1", VECTOR[:-64] + "é", "", "%"):
        assert check(forged, 1650385342) is None


async def test_unset_there_is_no_button_and_no_stream(stage):
    party = await stage.party(3)
    await party.auction()
    assert page_key(party.board) is None
    assert not stage.redis.exists(stage.prefix + "changes")


async def test_a_tables_id_does_not_open_it(live, party):
    for key in (party.table_id, party.table_id + "A" * 20, "é" * 28):
        page = await live.open(party.mover, key)
        assert (page.frames, page.socket.close_code) == ([], REFUSED)


async def test_a_link_proves_no_seat(stage, live):
    party = await stage.party(3)
    await party.lobby("society")
    key = page_key(party.board)
    stranger = await live.open(stage.telegram.add_person("Eve"), key)
    assert (await stranger.press(keys_of(stranger.frame, intents.Join)[0]))["refused"]
    member = await live.open(party.admin, key)
    assert not (await member.press(keys_of(member.frame, intents.Join)[0]))["refused"]

    await party.press(party.people[0], intents.Begin)
    await stranger.until(lambda: stranger.frame["stage"] == "play")
    assert (stranger.frame["felt"]["holding"], keys_of(stranger.frame)) == (None, [])
    await member.until(lambda: member.frame["felt"]["holding"])
    assert (await stranger.press(keys_of(member.frame)[-1]))["refused"]


async def test_a_frame_does_not_depend_on_anothers_hand_or_limit(stage, live, party):
    key = page_key(party.board)
    pages = [await live.open(each, key) for each in (party.people[0], party.admin)]

    def other_secrets(table):
        hands = (table.state.hands[0], (9,) * 11, (7,) * 11)
        state = with_fields(table.state, hands=hands, orders=((1, 33),), always_paying=(2,))
        return with_fields(table, state=state)

    await party.tamper(other_secrets)
    for page, person in zip(pages, (party.people[0], party.admin), strict=True):
        again = await live.open(person, key)
        assert again.frame | {"clock": None} == page.frames[0] | {"clock": None}
        assert len(page.frames) == 1
    owner = await live.open(party.people[1], key)
    assert "33" in str(owner.frame["felt"]["lines"])


async def test_a_press_sent_again_counts_once(live, party):
    page = await live.open(party.mover, party.board)
    bid = keys_of(page.frame)[0]
    answers = [await page.press(bid, press_id) for press_id in ("same", "same", "other")]
    assert [each["refused"] for each in answers] == [False, False, True]
    assert party.table.moves == 1
    assert "Your move is already made" in answers[-1]["text"]
    assert await page.press(bid, "other") == answers[-1]


async def test_a_press_for_an_earlier_lot_is_not_sent_to_a_newer_board(live, party):
    page = await live.open(party.mover, party.board)
    bid = keys_of(page.frame)[0]
    for _ in party.people:
        await party.move(party.mover, Pass())
    assert "moved on. The board will catch up" in (await page.press(bid))["text"]


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_press_that_comes_again_after_the_game_is_not_refused(
    stage, live, party, is_deleted
):
    person, key, stored = party.mover, page_key(party.board), party.key
    page = await live.open(person, key)
    move = keys_of(page.frame)[0]
    assert not (await page.press(move, "counted"))["refused"]
    await party.say(party.admin, "/stop")
    if is_deleted:
        await stage.outwait_undo()
    again = await live.open(person, key)
    assert (again.frame["stage"], stage.redis.exists(stored)) == ("over", not is_deleted)
    (stop,) = keys_of(page.frames[0], intents.Stop)
    assert not (await again.press(move, "counted"))["refused"]
    for data, press_id in ((move, "too-late"), (stop, "stop")):
        answer = await again.press(data, press_id)
        assert (answer["refused"], readable(answer["text"])) == (False, "The game is over.")


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_game_on_the_page_costs_few_writes_and_has_a_rematch(stage, live, game):
    party = await stage.party(4)
    calls = len(stage.telegram.calls)
    await party.lobby(game)
    pages = [await live.open(each, party.board) for each in party.people]
    await stage.until(lambda: len(party.record.pages) == len(pages))
    await pages[0].press(keys_of(pages[0].frame, intents.Begin)[0])
    await asyncio.gather(*(play_out(page, Random(at)) for at, page in enumerate(pages)))
    await stage.settle()

    chats = [party.chat, *map(party.private, party.people)]
    assert sum(len(stage.writes_to(chat, calls)) for chat in chats) <= 15
    assert newest_with(party.chat, intents.Rematch)
    first, second = [
        await page.press(keys_of(page.frame, intents.Rematch)[0]) for page in pages[:2]
    ]
    assert first["go_to"] == second["go_to"]
    assert len((await live.open(party.people[1], first["go_to"])).frame["sitters"]) == 2


async def test_the_chat_takes_over_when_a_page_is_closed_or_its_worker_dies(stage, live, party):
    key = page_key(party.board)
    pages = [await live.open(each, key) for each in party.people]
    await stage.until(lambda: not newest_with(party.chat, intents.Play))
    await pages[0].close()
    await stage.until(lambda: newest_with(party.chat, intents.Play))

    await live.open(party.people[0], key)
    await stage.until(lambda: not newest_with(party.chat, intents.Play))
    as_if_killed = party.record.pages
    await stage.start({"app_url": None})
    await stage.service.courier.tables.rearrange(
        [party.table_id], *(OpenPage(each.viewer, each.until) for each in as_if_killed)
    )
    await stage.skip(1)
    assert not newest_with(party.chat, intents.Play)
    await stage.skip(PRESENCE_SECONDS)
    assert newest_with(party.chat, intents.Play)


async def test_a_move_reaches_a_page_at_another_worker(stage, live, party):
    port = free_port()
    await stage.start({"webhook_url": live.url.replace("app/", "telegram"), "webhook_secret": "s"})
    other = replace(stage.settings, listen=(HOST, port))
    here = await live.open(party.mover, party.board)
    async with serving(other, Tuning(timing=stage.timing, clock=stage.now)):
        there = await live.open(party.people[1], party.board, f"http://{HOST}:{port}/app/")
        await here.press(keys_of(here.frame)[0])
        assert await there.until(lambda: is_own_turn(there.frame), 5)


async def test_a_result_outlives_its_table_and_has_a_review(stage, live):
    party = await stage.party(2, "ru")
    await party.begin("digits")
    key = page_key(party.board)
    await party.play()
    await stage.until(lambda: not stage.redis.keys(stage.prefix + "table:*"))
    page = await live.open(party.people[0], key)
    assert (page.frame["stage"], page.frame["language"]) == ("over", "ru")
    answer = await page.press(keys_of(page.frame, intents.Review)[0], seconds=100)
    assert "Разбор" in readable(answer["text"])


async def test_pages_messages_and_their_rate_are_bounded(stage, live, party):
    pages = [await live.open(party.mover, party.board) for _ in range(PAGES_PER_PERSON + 1)]
    assert [page.socket.close_code for page in pages[-2:]] == [None, CROWDED]
    assert await pages[0].press("x" * LARGEST_MESSAGE) is None
    answers = [await pages[1].press("nonsense") for _ in range(30)]
    assert all(answer["refused"] for answer in answers)
    await pages[1].press("nonsense")
    assert await pages[1].until(lambda: pages[1].closed)


async def test_a_page_that_does_not_read_holds_up_nobody(stage, live, party):
    key = page_key(party.board)
    deaf = await live.session.ws_connect(live.url + "socket")
    data = launch_data(stage.telegram.token, party.admin, key)
    await deaf.send_json({"launch": data, "table": key})
    pages = [await live.open(each, key) for each in party.people]
    await asyncio.gather(*(play_out(page, Random(at)) for at, page in enumerate(pages)))
    assert {page.frame["stage"] for page in pages} == {"over"}


async def test_the_first_view_is_small_and_from_one_origin(live):
    async with live.session.get(live.url.rstrip("/")) as index:
        page, policy = await index.text(), index.headers["Content-Security-Policy"]
    names, size = {"", *re.findall(r'"(\w+\.(?:js|css))"', page)}, 0
    for name in (queue := list(names)):
        async with live.session.get(live.url + name) as file:
            assert (file.status, file.headers["Content-Encoding"]) == (200, "gzip")
            size += file.content_length
            imported = set(re.findall(r'^import .*"\./(\w+\.js)"', await file.text(), re.M))
        queue += imported - names
        names |= imported
    print(f"the first view is {size} bytes in {len(names)} files")
    assert len(names) > 5
    assert size < 60_000
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert json.loads(re.search(r'id="words">(.*?)</script>', page)[1])["fa"]["dir"] == "rtl"


async def test_the_check_tries_the_address_and_notices_public_metrics(live):
    (problem,) = await problems_at(live.url)
    assert "/metrics is public" in problem
    assert "does not serve the page" in (await problems_at(live.url + "else/"))[0]
    assert "cannot reach" in (await problems_at(f"http://{HOST}:{free_port()}/app/"))[0]


async def test_a_page_shows_no_clock_during_a_break_and_can_end_it(live, party):
    page = await live.open(party.mover, page_key(party.board))
    pause = intents.button_data(intents.Pause(party.table_id, True))
    await party.tap(party.people[1], party.board, pause)
    await page.press(pause)
    await page.until(lambda: not keys_of(page.frame))
    assert page.frame["clock"] is None

    await page.press(keys_of(page.frame, intents.Pause)[0])
    await page.until(lambda: keys_of(page.frame) and page.frame["clock"])


async def test_a_player_is_shown_the_table_while_redis_takes_no_writes(stage, live, party):
    stage.redis.config_set("min-replicas-to-write", 1)
    try:
        page = await live.open(party.mover, party.board)
    finally:
        stage.redis.config_set("min-replicas-to-write", 0)
    assert page.frame["prompt"] == "Your turn"


async def test_a_page_that_has_fallen_far_behind_is_told_to_connect_again(stage, live, party):
    page = await live.open(party.mover, party.board)
    (served,) = stage.service._live._pages[party.mover.id]
    for _ in range(129):
        served.post(None)
    await page.until(lambda: page.closed)
    assert page.socket.close_code == WSCloseCode.TRY_AGAIN_LATER


async def test_the_clock_runs_on_for_someone_whom_no_message_can_reach(stage, live):
    person = stage.telegram.add_person("Eve")
    start = await live.open(person, "")
    key = (await start.press(intents.button_data(intents.Invite("digits"))))["go_to"]
    page = await live.open(person, key)
    for kind in (intents.AddComputer, intents.Begin):
        await page.press(keys_of(page.frame, kind)[0])
    await page.until(lambda: page.frame["prompt"] == "Your turn")
    await stage.settle()
    await stage.skip(30)
    left, allowed = (await live.open(person, key)).frame["clock"]
    assert left <= allowed + PAGE_LEEWAY - 30


async def test_only_a_table_that_a_page_shows_has_its_commits_listed(stage, live, party):
    stream = stage.prefix + "changes"
    await party.play(turns=2)
    assert not stage.redis.exists(stream)
    watcher = await live.open(party.admin, party.board)
    shown = len(watcher.frames)
    await party.play(turns=1)
    assert {fields["table"] for _, fields in stage.redis.xrange(stream)} == {party.table_id}
    await watcher.until(lambda: len(watcher.frames) > shown)
