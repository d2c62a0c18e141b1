"""What each release stored must open whole, and play on, in every later one."""

import json

import msgspec
import pytest

from tests.store import recordings
from tests.store.recordings import RELEASED
from tests.support.players import buttons_for, newest_with
from tests.support.stage import NAMES, Party
from tgbot.games.digits.model import KeyLeft, Place
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents
from tgbot.store import formats
from tgbot.store.formats import FORMAT
from tgbot.store.mail import Letter
from tgbot.store.table_fields import read_record
from tgbot.store.upgrades import TABLE_UPGRADES
from tgbot.tables.ratings import Standing
from tgbot.tables.record import MARK_BYTES

SNAPSHOTS = sorted(RELEASED.glob("format-*.json"))
SCENES = ("lobby", "auction", "payment", "question", "outbox", "result")


def seat_everyone(stage):
    """The stand-in numbers people and chats in order, so these have the recorded ids."""
    telegram, parties = stage.telegram, {}
    for scene in SCENES:
        people = [telegram.add_person(name) for name in NAMES[:3]]
        admin = telegram.add_person("Admin")
        chat = telegram.add_group(scene, people, [admin], "supergroup", with_bot=True)
        parties[scene] = Party(stage, chat, people, admin)
        for person in people:
            telegram.private_chat(person).bot_status = "member"
    return parties


async def play_every_kind_of_record(stage, parties):
    lobby, auction, payment, question, outbox, result = parties.values()
    await lobby.begin("digits", computers=1)
    await lobby.play()
    await lobby.press(lobby.people[0], intents.Rematch)
    await lobby.press(lobby.people[1], intents.Join)
    await lobby.say(lobby.people[2], "/notify")
    await lobby.whisper(lobby.people[2], "/lang ru")
    await lobby.whisper(lobby.admin, "/contest")

    await auction.say(auction.admin, "/lang fa")
    await auction.auction()
    for amount in (1, 2, 3, 4):
        await auction.move(auction.mover, Bid(amount))
    await auction.say(auction.mover, "/stop")
    await payment.auction()
    for move in (Bid(5), Pass(), Pass()):
        await payment.move(payment.mover, move)

    await question.say(question.admin, "/settings")
    await question.press(question.admin, intents.SetRule, rule="work_it_out")
    await question.press(question.admin, intents.SetTurn, seconds=3600)
    await question.press(question.admin, intents.SetAdminsOnly)
    await question.deal()
    await question.move(question.people[1], Place(2), question.hand(question.people[1]))
    for typed in ("/number 5278", "/number 1049"):
        await question.say(question.mover, typed)
    await question.move(question.mover, KeyLeft(1))

    await outbox.auction()
    await result.deal((5, 8, 7, 2), (5, 8, 7, 2), (10, 10, 2, 2))
    last_words = {
        outbox: ["/pass", "/pass", "/pass"],
        result: ["/number 5278"] * 2 + ["/number 1122"],
    }
    for party, commands in last_words.items():
        stage.telegram.inject("429", chat=party.chat, retry_after=5)
        for person, command in zip(party.people, commands, strict=True):
            stage.telegram.say(person, party.chat, command)
    stage.telegram.say(outbox.people[2], outbox.chat, "/leave")
    stage.telegram.say(outbox.admin, outbox.chat, "/help")
    await stage.telegram.acknowledged()


async def test_this_format_has_been_recorded(stage):
    path = RELEASED / f"format-{FORMAT}.json"
    if recordings.is_wanted(path):
        parties = seat_everyone(stage)
        await stage.start()
        await play_every_kind_of_record(stage, parties)
        await stage.stop()
        recordings.record(stage, path)
    assert path.exists()


def holds(whole, part):
    """Whether everything in `part` is in `whole`, which may have gained fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) >= len(part) and all(map(holds, whole, part))
    return whole == part


def as_bytes(fields):
    return {name.encode(): value.encode() for name, value in fields.items()}


def stored_records(path):
    for key, (kind, fields) in json.loads(path.read_text("utf-8"))["keys"].items():
        if kind == "hash":
            yield key.split(":")[2], fields


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: path.stem)
def test_no_stored_field_is_lost_in_reading(path):
    """A table that would lose one is not read at all."""
    kinds = set()
    for kind, fields in stored_records(path):
        read = {}
        if kind == "table":
            record = read_record("", as_bytes(fields))
            read = {venue.key: venue.shown for venue in record.messages if venue.key in fields}
            assert {"board", *(name for name in fields if name.startswith("hand:"))} == set(read)
        elif kind in ("mail", "standings"):
            shape = Letter if kind == "mail" else Standing
            names = fields.keys() - {"format"}
            read = {name: msgspec.json.decode(fields[name], type=shape) for name in names}
        for name, value in read.items():
            kinds.add(type(value).__name__)
            stored = json.loads(fields[name])
            # A page no longer has a message of its own.
            stored.pop("first_message", None)
            assert holds(json.loads(msgspec.json.encode(value)), stored)
    assert kinds == {"Shown", "Letter", "Standing"}


def test_format_1_is_parted_into_a_table_and_its_venues():
    for kind, fields in stored_records(RELEASED / "format-1.json"):
        if kind != "table":
            continue
        old, new = json.loads(fields["record"]), read_record("", as_bytes(fields))
        board, *hands = new.venues
        assert (board.place.chat, new.table.home.language, new.table.home.title) == (
            old["place"][0],
            old["language"],
            old["title"],
        )
        people = [seat["user"] for seat in old["seats"] if "user" in seat]
        assert [hand.viewer for hand in hands] == people
        state, written = new.table.state, old.get("state")
        fields = state and msgspec.structs.asdict(state)
        assert holds(json.loads(msgspec.json.encode(fields)), written)
        assert len(new.news.entries) == len(old.get("outbox", ()))
        assert len(new.applied) == MARK_BYTES * len(old["applied"])
        assert all(map(new.has_applied, old["applied"]))


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: path.stem)
async def test_every_stored_game_plays_on_to_its_result(stage, path):
    parties = seat_everyone(stage)
    recordings.put_back(stage, path)
    await stage.start()
    await stage.settle()

    assert newest_with(parties.pop("result").chat, intents.Rematch)
    assert buttons_for(
        newest_with(parties["outbox"].chat, intents.Show), intents.Show, menu="games"
    )
    assert parties["auction"].table.home.language == "fa"
    lobby = parties["lobby"]
    assert "Anna" in (await lobby.say(lobby.admin, "/top"))[0].text
    await lobby.say(lobby.people[0], "/begin")
    for party in parties.values():
        await party.say(party.admin, "/board")
        assert await party.play()


def test_an_older_format_is_upgraded_step_by_step(monkeypatch):
    stored = next(fields for kind, fields in stored_records(SNAPSHOTS[0]) if kind == "table")
    monkeypatch.setattr(formats, "FORMAT", FORMAT + 1)
    monkeypatch.setitem(TABLE_UPGRADES, FORMAT, lambda fields: fields | {b"applied": b'"Nw=="'})

    assert read_record("", as_bytes(stored)).applied == b"7"
