"""A game night from its sign-up to its podium, among all that happens in real groups."""

import asyncio
from itertools import count

import pytest

from tests.chat.nights import Club
from tests.operations.test_restoring import wind_back
from tests.support.keys import contents
from tests.support.players import buttons_for, newest_with
from tests.support.stage import explains, readable, says
from tgbot.admin import steering
from tgbot.admin.access import console
from tgbot.admin.backup import backup
from tgbot.hosting.runner import TableRunner
from tgbot.reception import intents
from tgbot.reception.outcomes import Denial
from tgbot.screens import notices
from tgbot.store.redis.connection import StoreUnavailable
from tgbot.tables.competitions.nights import rounds, scoring
from tgbot.tables.competitions.nights.model import NightFault
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import awaited, turn_seconds


def rings(stage, chat, since):
    sent = (each for each in stage.writes_to(chat, since) if each.method != "editMessageText")
    return sum(not each.params.get("disable_notification") for each in sent)


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_night_from_its_sign_up_to_the_podium(stage, game):
    club = await Club.open(stage, 7, game, joined=3, rounds=2)
    party, (organiser, guest, *_) = club.party, club.people
    assert explains(await club.begin(), NightFault.TOO_FEW_JOINED, 1)
    for person in club.people[2:]:
        assert says(
            (await club.join(person))[-1], "You are in. When your table opens, I call you here."
        )
    assert explains(await club.press(guest, intents.BeginNight(club.id)), NightFault.ORGANISER_ONLY)
    since = len(stage.telegram.calls)
    await club.begin()
    assert explains(await club.begin(), NightFault.HAS_BEGUN)
    rules = {"society": {"short_game", "equal_hands"}, "digits": {"finish_round"}}[game]
    assert set(club.table_of(guest).options.rules) == rules
    assert says(
        await party.press(guest, intents.NightProgress), "Tables still playing: {number}", number=2
    )

    await club.play_round()
    assert len(club.told("Round 1 is over")) == 1
    assert "Points so far" in club.poster.text
    await club.play_round()
    best = [each.entrant.user for each in scoring.standings(club.stored)[:4]]
    assert sorted(seat.user for seat in party.table.seats) == sorted(best)
    assert party.board is party.last
    last = scoring.standings(club.stored)[-1].entrant.user
    assert "Place 7 of 7" in party.hand(stage.telegram.people[last]).text
    (result,) = await club.play_out()

    final = club.night.rounds[-1].heats[0]
    winner = stage.telegram.people[
        min(best, key=lambda e: final.result.places[final.players.index(e)])
    ]
    assert readable(result.text).startswith(f"🏆 {winner.name} wins")
    assert [each for each in party.chat.messages if each.photo] == party.chat.messages[-1:]
    for person in club.people:
        assert rings(stage, party.private(person), since) == 2 + (person.id in best)
    assert rings(stage, party.chat, since) == 0
    assert "in 3 games" in (await party.say(winner, "/me"))[0].text
    assert explains((await club.join(organiser))[0], NightFault.IS_OVER)
    await stage.until(lambda: not stage.redis.keys("*:table:*") + stage.redis.keys("*:booked"))


async def test_a_latecomer_joins_the_next_round_and_whoever_left_only_on_asking(stage):
    club = await Club.open(stage, 6, joined=4)
    party, (_, leaver, _, _, late, too_late) = club.party, club.people
    await club.begin()
    await club.join(late)
    await party.whisper(leaver, "/leave")
    await club.play_round()
    assert (bool(club.table_of(late)), bool(club.table_of(leaver))) == (True, False)

    await party.press(
        leaver, intents.JoinNight, newest_with(party.private(leaver), intents.JoinNight)
    )
    await club.play_round()
    assert club.table_of(leaver)
    assert explains((await club.join(too_late))[0], NightFault.NO_ROUND_LEFT)


@pytest.mark.parametrize(
    ("typed", "is_seated"),
    [(["/leave", "/join"], True), (["link", "/leave"], False), (["/leave", "/night"], False)],
)
async def test_what_someone_is_told_after_leaving_a_table_is_so(stage, typed, is_seated):
    club = await Club.open(stage, 6)
    guest = club.people[1]
    await club.begin()
    for text in typed:
        await club.party.whisper(guest, f"/start {club.link}" if text == "link" else text)
    assert ("You are in" in club.party.hand(guest).text) == is_seated
    await club.play_round()
    assert bool(club.table_of(guest)) == is_seated


async def test_an_anonymous_admin_begins_it_and_an_admin_unseats_someone(stage):
    club = await Club.open(stage, 4, kind="supergroup")
    party, guest = club.party, club.people[1]
    await party.say(party.admin, "/begin", as_chat=party.chat)
    await club.settle()
    await party.say(party.admin, "/leave", reply_to=stage.telegram.say(guest, party.chat, "Boo"))
    assert club.table_of(guest).has_removed(guest.id)
    await club.play_round()
    assert explains((await club.join(guest))[-1], NightFault.STRUCK_OFF)
    assert guest.id not in rounds.present(club.stored)


async def test_whoever_is_struck_off_can_neither_undo_their_leaving_nor_win(stage):
    club = await Club.open(stage, 4, rounds=1, kind="supergroup")
    party = club.party
    await club.begin()
    await club.play_round()
    leader = stage.telegram.people[scoring.standings(club.stored)[0].entrant.user]
    await party.say(leader, "/leave")
    offer = newest_with(party.chat, intents.Undo)
    await party.say(party.admin, "/leave", reply_to=stage.telegram.say(leader, party.chat, "Boo"))
    await party.press(leader, intents.Undo, offer)
    assert party.table.seat_of(leader.id) is None
    await club.play_out()
    assert leader.id not in [each.entrant.user for each in scoring.standings(club.stored)]


async def test_leaving_twice_and_undoing_it_keeps_someone_in_the_night(stage):
    club = await Club.open(stage, 4)
    party, guest = club.party, club.people[1]
    await club.begin()
    await party.say(guest, "/leave")
    offer = newest_with(party.chat, intents.Undo)
    await party.say(guest, "/leave")
    await party.press(guest, intents.Undo, offer)
    await club.play_round()
    assert club.table_of(guest)


async def test_commands_in_the_group_find_a_seat_at_a_nights_table(stage):
    club = await Club.open(stage, 4)
    party, guest = club.party, club.people[1]
    await party.say(guest, "/rules")
    assert "1111-9999" in readable(party.last.text)
    await club.begin()
    await party.say(guest, "/number 1234")
    assert explains(party.last, Denial.PLAYED_IN_PRIVATE)
    hand = party.hand(guest)
    await party.say(guest, "/hand")
    assert party.hand(guest).id > hand.id


@pytest.mark.parametrize("board", ["", "/society"])
async def test_only_an_admin_strikes_someone_off_a_sign_up_and_they_stay_off(stage, board):
    club = await Club.open(stage, 5, joined=4, kind="supergroup")
    party, (organiser, guest, leaver, _, host) = club.party, club.people
    boo = stage.telegram.say(guest, party.chat, "Boo")
    if board:
        await party.say(host, board)
        await party.say(guest, "/join")
        await party.say(party.admin, "/leave", reply_to=boo)
        assert party.table.has_removed(guest.id)
    await party.say(organiser, "/leave", reply_to=boo)
    assert club.stored.entrant(guest.id)
    await party.say(party.admin, "/leave", reply_to=boo)
    assert says(party.last, notices.STRUCK_OFF)
    assert explains(party.private(guest).messages[-1], NightFault.STRUCK_OFF)
    assert explains((await club.join(guest))[-1], NightFault.STRUCK_OFF)
    await party.say(leaver, "/leave")
    assert [club.stored.entrant(each.id) for each in (guest, leaver)] == [None, None]

    await erase_data_of(party, guest)
    assert not club.night.struck_off


@pytest.mark.parametrize("when", ["before", "during"])
async def test_a_final_whose_group_mutes_the_bot_goes_on_in_private(stage, when):
    club = await Club.open(stage, 4, "society", rounds=1)
    party, telegram = club.party, stage.telegram
    await club.begin()
    if when == "during":
        await club.play_round()
    telegram.mute_bot(party.chat)
    if when == "before":
        await club.play_round()
    await club.play_out()
    assert club.night.final.heats[0].result.places

    telegram.unmute_bot(party.chat)
    await stage.settle()
    assert club.told("🥇")


async def test_the_board_is_kept_while_a_stopped_final_can_be_brought_back(stage):
    club = await Club.open(stage, 4, rounds=1)
    party = club.party
    await club.begin()
    await club.play_round()
    await party.say(club.organiser, "/stop")
    await club.settle()
    assert explains((await party.say(party.admin, "/society"))[0], TableFault.KEPT_FOR_FINAL)
    await party.press(club.organiser, intents.UndoEnd)
    await club.settle()
    await club.play_out()
    assert club.night.final.heats[0].result.places


async def test_the_operator_closes_a_final_and_the_standings_decide(stage):
    club = await Club.open(stage, 4, rounds=1)
    await club.begin()
    await club.play_round()
    async with console(stage.settings) as operator:
        await steering.close(operator, club.party.table_id)
    await stage.skip(101)
    await club.settle()
    assert club.told("the standings decide")


async def test_blocking_reaches_an_entrant_and_a_whole_night(stage, capsys):
    club = await Club.open(stage, 5)
    async with console(stage.settings) as operator:
        await steering.block(operator, club.people[1].id)
        await club.begin()
        assert [bool(club.table_of(each)) for each in club.people[:2]] == [True, False]
        await steering.drain(operator, on=True)
        assert "further rounds: 1" in capsys.readouterr().out
        await steering.block(operator, club.party.chat.id)
    await stage.skip(200)
    assert (club.stored.has_result, len(club.night.rounds)) == (True, 1)
    assert stage.redis.keys("*:booked") == []


async def test_a_night_that_everyone_walks_away_from_ends_by_itself(stage):
    club = await Club.open(stage, 4, "society")
    await club.begin()
    for _ in range(100):
        if not club.stored.has_result:
            await stage.skip(35)
    assert len(club.night.rounds) == 1
    assert [*map(len, map(club.told, ("there is no final", "wins the game night")))] == [1, 0]


async def test_after_its_stated_length_a_round_has_fifteen_seconds_a_turn(stage):
    await stage.start(default_turn=120)
    club = await Club.open(stage, 4, "society")
    await club.press(club.organiser, intents.SetNight(club.id, "minutes", "", 5), on_a_panel=True)
    await club.begin()
    for _ in range(3):
        assert turn_seconds(club.table_of(club.organiser)) == 120
        await stage.skip(101)
    table = club.table_of(club.organiser)
    assert turn_seconds(table) == 15
    mover = stage.telegram.people[table.seats[awaited(table)].user]
    assert "turns are shorter" in club.party.hand(mover).text
    for _ in range(4):
        await stage.skip(4)
    assert club.table_of(club.organiser).moves > table.moves


async def test_no_player_can_hold_up_or_stop_a_table(stage):
    club = await Club.open(stage, 4)
    await club.begin()
    party, guest = club.party, club.people[1]
    pause = intents.button_data(intents.Pause(club.table_of(guest).id, True))
    assert explains(await party.tap(guest, party.hand(guest), pause), TableFault.PART_OF_A_NIGHT)
    assert explains((await party.whisper(guest, "/stop"))[0], TableFault.PART_OF_A_NIGHT)


async def test_a_stopped_night_stops_its_tables_and_can_be_brought_back(stage):
    club = await Club.open(stage, 6, rounds=1)
    await club.begin()
    await club.party.say(club.organiser, "/stop")
    await club.settle()
    for person in club.people:
        assert says(club.party.hand(person), notices.NIGHT_IS_STOPPED)
    await club.party.press(club.organiser, intents.UndoEnd)
    await club.settle()
    assert len(await club.play_out()) == 1
    assert all(heat.result.places for each in club.night.rounds for heat in each.heats)


async def test_the_board_is_kept_for_the_final_but_an_earlier_game_keeps_it(stage):
    club = await Club.open(stage, 4, rounds=1)
    party = club.party
    await party.lobby("society")
    await party.press(club.organiser, intents.Begin)
    other = party.table_id
    await club.begin()
    await club.play_round()
    assert (party.table_id, party.table.ending) == (other, None)
    assert "played in private chats" in club.poster.text
    assert len(await club.play_out()) == 1


async def test_while_it_runs_a_new_game_is_offered_another_table(stage):
    club = await Club.open(stage, 4)
    await club.begin()
    (reply,) = await club.party.say(club.party.admin, "/society")
    assert explains(reply, TableFault.KEPT_FOR_FINAL)
    assert buttons_for(reply, intents.AnotherTable, game="society")


async def test_it_is_admitted_whole_or_refused_before_it_begins(stage):
    club = await Club.open(stage, 16)
    await stage.start({"total_rate": 3})
    assert explains(await club.begin(), TableFault.BUSY)
    assert (club.night.rounds, stage.redis.keys("*:table:*")) == ((), [])

    await stage.start({"total_rate": 1_000_000})
    await club.begin()
    await stage.service.courier.store.controls.drain(True)
    await club.play_round()
    assert all(map(club.table_of, club.people))


async def test_two_who_begin_at_once_and_a_crowd_that_joins_at_once(stage):
    club = await Club.open(stage, 12, joined=0)
    await asyncio.gather(*map(club.join, club.people * 2))
    begin = intents.BeginNight(club.id)
    await asyncio.gather(*(club.press(e, begin) for e in (club.organiser, club.party.admin)))
    await club.settle()
    assert (len(club.stored.entrants), len(stage.redis.keys("*:table:*"))) == (12, 3)


@pytest.mark.logs_errors
@pytest.mark.parametrize("opened", [1, 3])
async def test_a_round_that_breaks_off_while_its_tables_open_has_each_once(
    stage, monkeypatch, opened
):
    club, open_table, calls = await Club.open(stage, 12), TableRunner.open, count(1)

    async def breaks_off(*arguments):
        outcome = await open_table(*arguments)
        if next(calls) == opened:
            raise StoreUnavailable
        return outcome

    monkeypatch.setattr(TableRunner, "open", breaks_off)
    await club.press(club.organiser, intents.BeginNight(club.id))
    await stage.skip(stage.timing.deadline_lease + 1)
    await club.settle()
    assert len(stage.redis.keys("*:table:*")) == 3
    for person in club.people:
        assert (
            sum(bool(buttons_for(e, intents.Play)) for e in club.party.private(person).messages)
            == 1
        )


async def restart(club):
    await club.stage.start()


async def upgrade_to_a_supergroup(club):
    club.party.chat = club.stage.telegram.migrate(club.party.chat)


async def the_organiser_leaves(club):
    club.stage.telegram.kick(club.organiser, club.party.chat, club.party.admin)


async def erase_data_of(party, person):
    await party.whisper(person, "/privacy")
    private = party.private(person)
    await party.press(person, intents.Erase, newest_with(private, intents.Erase))
    question = newest_with(private, intents.Confirmation)
    await party.press(person, intents.Confirmation, question, yes=True)


async def the_organiser_erases_their_data(club):
    await erase_data_of(club.party, club.organiser)


async def a_backup_is_restored(club):
    file = club.stage.redis_server.folder.parent / "night.backup"
    await backup(club.stage.settings, file)
    await club.play_round()
    await wind_back(club.stage, file)


@pytest.mark.parametrize("when", ["in a round", "between rounds", "in the final"])
@pytest.mark.parametrize(
    "happening",
    [
        *(restart, upgrade_to_a_supergroup, the_organiser_leaves),
        *(the_organiser_erases_their_data, a_backup_is_restored),
    ],
)
async def test_it_survives(stage, happening, when):
    club = await Club.open(stage, 5, rounds=1)
    await club.begin()
    if when == "between rounds":
        for heat in club.night.playing.heats:
            await club.finish(heat)
    if when == "in the final":
        await club.play_round()
    await happening(club)
    await stage.settle()

    assert await club.play_out()
    assert club.party.chat.messages[-1].photo
    first, final = club.night.rounds
    assert all(heat.result.places for heat in (*first.heats, *final.heats))
    assert final.on_board
    if happening is the_organiser_erases_their_data:
        await stage.outwait_undo()
        stored = repr(contents(stage.redis_server.client(), stage.prefix))
        assert club.organiser.name not in stored


async def test_someone_who_has_blocked_the_bot_holds_nobody_up(stage):
    club = await Club.open(stage, 4, "society", rounds=1)
    gone = club.people[1]
    stage.telegram.block(gone)
    await club.begin()
    for _ in range(100):
        if not club.stored.has_result:
            await stage.skip(35)
    assert club.stored.has_result
    assert club.stored.entrant(gone.id).resting


async def test_each_entrant_is_called_in_their_own_language(stage):
    club = await Club.open(stage, 4, language="ru")
    await club.party.whisper(club.people[1], "/lang fa")
    await club.begin()
    assert "مرحلهٔ ۱" in club.party.hand(club.people[1]).text
    assert says(club.poster, "Game night", "ru")
