"""Clocks, nudges and players who are away."""

import pytest
from msgspec.structs import replace

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import explains
from tgbot.games.digits.model import Place
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents
from tgbot.tables.faults import TableFault
from tgbot.tables.model import Presence
from tgbot.tables.progress import with_seat


async def let_time_run_out(stage, turn=60):
    await stage.skip(turn / 2 + 1)
    await stage.skip(turn / 2)


async def test_one_nudge_and_then_a_bidder_passes(stage):
    party = await stage.party(3)
    await party.auction()
    board = party.board

    await stage.skip(20)
    assert party.last.silent
    await stage.skip(11)
    nudge = party.last
    assert (nudge, nudge.silent) == (party.board, False)
    assert board not in party.chat.messages
    assert [entity["user"]["id"] for entity in nudge.entities if "user" in entity] == [
        party.mover.id
    ]
    await stage.skip(15)
    assert (party.last, party.table.moves) == (nudge, 0)
    await stage.skip(15)
    assert party.state.calls[0].timed_out


async def test_a_buyer_has_a_third_of_a_turn_and_then_pays_the_suggested_way(stage):
    party = await stage.party(3)
    await party.auction()
    for person, move in zip(party.people, (Bid(5), Pass(), Pass()), strict=True):
        await party.move(person, move)

    await stage.skip(10)
    assert party.state.paying
    await stage.skip(11)
    assert party.state.sales[0].paid == (5,)


async def test_digits_allows_two_turns_and_then_the_cards_placed_stand(stage):
    party = await stage.party(2)
    await party.deal()
    await party.move(party.mover, Place(2))

    await stage.skip(70)
    assert party.table.moves == 0
    await stage.skip(51)
    assert party.state.plays[0].number == 7582


@pytest.mark.parametrize("by_moving", [False, True])
async def test_after_two_missed_turns_a_computer_plays_until_the_owner_is_back(stage, by_moving):
    party = await stage.party(3)
    await party.auction()
    absent, *others = party.people
    for _ in range(2):
        assert party.table.seats[0].presence is Presence.PRESENT
        await let_time_run_out(stage)
        for person in others:
            await party.move(person, Pass())

    await stage.until(lambda: party.mover is others[0])
    assert party.table.seats[0].presence is Presence.AWAY
    if by_moving:
        await party.move(absent, Pass())
    else:
        await party.press(absent, intents.ComeBack)
    assert party.table.seats[0].presence is Presence.PRESENT
    assert not buttons_for(party.board, intents.ComeBack)


async def paused_table(stage):
    party = await stage.party(1)
    await party.begin("society", computers=2)
    while party.table.seats[0].presence is Presence.PRESENT:
        await stage.until(lambda: party.mover)
        await let_time_run_out(stage)
    return party


async def test_a_table_with_everyone_away_pauses_and_then_plays_on(stage):
    party = await paused_table(stage)
    moves = party.table.moves
    await stage.skip(3600)
    assert party.table.moves == moves

    await party.press(party.people[0], intents.ComeBack)
    assert await party.play()


async def test_a_paused_table_expires(stage):
    party = await paused_table(stage)
    await stage.skip(stage.timing.paused_table + 1)
    await stage.until(
        lambda: not any(key.startswith(("table", "seated")) for key in stage.stored_keys)
    )
    assert party.board is None


async def test_an_idle_lobby_closes(stage):
    party = await stage.party(1)
    await party.lobby("society")
    lobby, join = party.board, buttons_for(party.board, intents.Join)[0]

    await stage.skip(stage.timing.idle_lobby - 30)
    assert lobby.buttons
    await stage.skip(31)
    assert not lobby.buttons
    assert explains(await party.tap(party.admin, lobby, join), TableFault.GONE)


async def test_the_clock_waits_for_the_board(stage):
    party = await stage.party(3)
    await party.auction()
    stage.telegram.inject("429", chat=party.chat, retry_after=600)
    await stage.telegram.press(
        party.mover, party.board, move_buttons(party.board, "x")[0]
    ).answered()
    await stage.until(lambda: f"hold:{party.chat.id}" in stage.stored_keys)

    for _ in range(6):
        await stage.pass_time(90)
    assert party.table.moves == 1

    await stage.pass_time(90)
    await stage.skip(25)
    assert party.last is party.board
    assert (party.mover, party.table.moves) == (party.people[1], 1)


async def test_after_an_outage_the_mover_gets_a_fresh_turn(stage):
    party = await stage.party(3)
    await party.auction()
    await stage.skip(31)
    await stage.stop()
    stage.skipped += 3600

    await stage.start()
    await stage.until(
        lambda: stage.redis.zscore(stage.prefix + "due", party.table_id) > stage.now() + 30
    )
    assert party.table.moves == 0
    await stage.pass_time(61)
    assert party.table.moves == 1


async def test_someone_who_was_away_cannot_stop_the_game_alone(stage):
    party = await stage.party(3)
    await party.auction()
    absent = party.people[2]
    away = replace(party.table.seats[2], presence=Presence.AWAY)
    await party.tamper(lambda table: with_seat(table, 2, away))

    await party.say(absent, "/stop")
    assert party.table.seats[2].playing


async def test_a_pause_is_counted_from_when_it_began(stage):
    await stage.start(default_turn=0)
    party = await stage.party(3)
    await party.auction()
    await stage.skip(2 * stage.timing.paused_table)

    stage.telegram.mute_bot(party.chat)
    await stage.skip(60)
    assert party.record.board.shut
