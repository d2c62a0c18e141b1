"""What cannot be read, played or drawn is kept, and carries on once it can."""

import json
from itertools import product

import pytest

from tests.support.players import move_buttons
from tests.support.stage import says
from tgbot.chat.painter import Painter
from tgbot.games import GAMES
from tgbot.games.society.model import Bid
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.screens.games import SCREENS
from tgbot.store.formats import FORMAT

pytestmark = pytest.mark.logs_errors


@pytest.fixture
async def party(stage):
    party = await stage.party(3, "ru")
    await party.auction()
    return party


def press_pass(party):
    return party.telegram.press(party.mover, party.board, move_buttons(party.board, "x")[0])


def told(party):
    return [each for each in party.chat.messages if says(each, notices.TABLE_SET_ASIDE, "ru")]


def errors(stage, kind):
    return stage.service.courier.metrics.registry.get_sample_value(
        "tgbot_errors_total", {"kind": kind}
    )


DAMAGE = {
    "record": ("record", lambda _: '{"id":'),
    "venues": ("venues", lambda _: "["),
    "revision": ("rev", lambda _: "x"),
    "state": ("record", lambda record: record.replace('"turn":0', '"turn":9')),
    "an unknown game": ("game", lambda _: "chess"),
    "a later format": ("format", lambda _: FORMAT + 1),
    "an unknown field": ("record", lambda record: record.replace("{", '{"jokers":2,', 1)),
    "an unknown field of a seat": ("record", lambda r: r.replace('"name"', '"hat":1,"name"', 1)),
    "an unknown field of the state": ("record", lambda r: r.replace('"turn"', '"pot":1,"turn"')),
}


@pytest.mark.parametrize(
    ("damage", "found_by"),
    [
        *((damage, "a press") for damage in DAMAGE if damage != "state"),
        *product(("record", "state", "an unknown game"), ("a command", "the clock")),
    ],
)
async def test_a_table_is_set_aside_and_resumes_when_mended(stage, party, caplog, damage, found_by):
    key, table_id, (field, spoil) = party.key, party.table_id, DAMAGE[damage]
    sound = stage.redis.hget(key, field)
    stage.redis.hset(key, field, spoil(sound))
    spoilt = stage.redis.hgetall(key)

    if found_by == "a press":
        assert says(await press_pass(party).answered(), notices.TABLE_SET_ASIDE, "ru")
    elif found_by == "a command":
        stage.telegram.say(party.mover, party.chat, "/pass")
    await stage.telegram.acknowledged()
    for _ in range(4):
        # A skip in the middle of a delivery would end its lease, and have it made twice.
        await stage.until(lambda: not stage.redis.keys(stage.prefix + "mail:*"))
        await stage.pass_time(31)

    assert len(await stage.until(lambda: told(party))) == 1
    assert stage.redis.hgetall(key) == spoilt
    assert [each.table for each in caplog.records if "aside" in each.message] == [table_id]
    assert "15, 14" not in caplog.text
    assert (await stage.service.courier.store.jobs.census()).tables_aside == 1

    stage.redis.hset(key, field, sound)
    await stage.skip(11)
    assert party.board.id > told(party)[0].id
    await stage.skip(20)
    assert (party.table.moves, party.last) == (0, party.board), "the turn is a fresh one"
    assert await party.play(turns=3) is None


async def test_the_group_can_play_meanwhile_and_the_old_game_waits_for_its_place(stage, party):
    key, old = party.key, party.table_id
    stage.redis.hset(key, "game", "chess")
    await press_pass(party).answered()
    await stage.pass_time(16)

    await party.deal()
    stage.redis.hset(key, "game", "society")
    await stage.skip(11)
    assert party.table.game == "digits"

    await party.say(party.admin, "/stop")
    await stage.skip(11)
    assert party.table_id == old
    await party.move(party.mover, Bid(1))
    assert party.table.moves == 1


async def test_a_key_of_another_type_is_left_as_it_is(stage, party):
    key = party.key
    stage.redis.delete(key)
    stage.redis.set(key, "something else")
    assert says(await press_pass(party).answered(), notices.TABLE_SET_ASIDE, "ru")
    await stage.skip(31)
    assert stage.redis.get(key) == "something else"


@pytest.mark.parametrize(
    ("owner", "part", "moves"),
    [(GAMES, "apply", 0), (SCREENS, "board", 1), (SCREENS, "hand", 0)],
    ids=["a rule", "the board", "a hand"],
)
async def test_code_that_raises_costs_no_game(stage, party, monkeypatch, owner, part, moves):
    with monkeypatch.context() as patch:
        patch.setattr(owner["society"], part, lambda *_: 1 / 0)
        if part == "hand":
            await party.say(party.mover, "/hand")
        else:
            await press_pass(party).answered()
        await stage.skip(3600)
        assert (len(told(party)), party.table.moves, errors(stage, "table")) == (1, moves, 1)

    await stage.skip(11)
    assert party.mover is party.people[moves]
    assert await party.play()


async def test_a_pop_up_that_cannot_be_worded_does_not_deny_the_move(party, monkeypatch):
    monkeypatch.setattr(SCREENS["society"], "acknowledge", lambda *_: 1 / 0)
    assert says(await party.move(party.mover, Bid(1)), notices.SAVED, "ru")
    assert party.table.moves == 1


async def test_someone_who_erases_their_data_meanwhile_is_not_counted(stage, party):
    person, key = party.people[0], party.key
    await party.say(person, "/privacy")
    stage.redis.hset(key, "game", "chess")
    await stage.service.courier.tables.erase(person.id)

    stage.redis.hset(key, "game", "society")
    await stage.pass_time(16)
    assert [seat.ranked for seat in party.table.seats] == [False, True, True]


async def test_a_job_of_an_unknown_kind_is_left_and_holds_up_no_other(stage, party):
    owed = stage.prefix + "owed"
    stage.redis.zadd(owed, {"poll:Ab3_-xYz:0": 0, "nonsense": 0})
    asked = stage.telegram.say(party.admin, party.chat, "/help")
    await stage.until(lambda: party.last.id > asked.id)
    await stage.until(lambda: stage.redis.zcard(owed) == 2)
    assert not stage.redis.hlen(stage.prefix + "leases")


async def test_preferences_of_a_later_release_are_neither_read_nor_changed(stage, party):
    await party.say(party.admin, "/settings")
    await party.say(party.admin, "/board")
    key = f"{stage.prefix}prefs:{party.chat.id}"
    stage.redis.hset(key, "format", FORMAT + 1)
    stored = stage.redis.hgetall(key)

    assert says(await party.press(party.admin, intents.SetTurn), notices.NEWER_RECORD)
    (reply,) = await party.say(party.admin, "/lang fa")
    await party.move(party.mover, Bid(1))

    assert says(reply, notices.NEWER_RECORD)
    assert (stage.redis.hgetall(key), party.table.moves) == (stored, 1)


@pytest.mark.parametrize(
    "later", [{"format": FORMAT + 1}, {"format": FORMAT, "a": '{"due":0,"expires":0,"poll":1}'}]
)
async def test_mail_of_a_later_release_is_left(stage, party, later):
    key, stored = f"{stage.prefix}mail:{party.chat.id}", {"a": '{"due":0,"expires":0}'} | later
    stage.redis.hset(key, mapping=stored)
    stage.redis.zadd(stage.prefix + "owed", {f"mail::{party.chat.id}": 0})
    await stage.pass_time(1)
    assert stage.redis.hget(key, "a") == stored["a"]


@pytest.mark.parametrize("what", ["format", "field"])
async def test_a_result_waits_while_the_standings_are_a_later_releases(stage, party, what):
    key, own = f"{stage.prefix}standings:{party.chat.id}", f"society:{party.people[0].id}"
    standing = {"name": "Anna", "mu": 25, "sigma": 8, "games": 5}
    sound = {"format": FORMAT, own: json.dumps(standing)}
    later = {"format": FORMAT + 1} if what == "format" else {own: json.dumps(standing | {"x": 1})}
    stage.redis.hset(key, mapping=sound | later)
    stored = stage.redis.hgetall(key)

    await party.play()
    await stage.skip(60)
    assert stage.redis.hgetall(key) == stored

    stage.redis.hset(key, mapping=sound)
    await stage.skip(600)
    assert json.loads(stage.redis.hget(key, own))["games"] == 6


async def test_a_picture_that_fails_is_no_trouble_with_the_table(stage, party, monkeypatch):
    monkeypatch.setattr(Painter, "paint", lambda *_: 1 / 0)
    result = await party.play()
    assert party.chat.messages[-1] is result
    assert (errors(stage, "picture"), errors(stage, "table")) == (1, 0)
