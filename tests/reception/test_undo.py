"""A typed /leave or /stop acts at once, and its sender can undo it for two minutes."""

from itertools import permutations

import pytest

from tests.chat.test_contests import contest_in, pupil_of, report_in
from tests.chat.test_lessons import solve
from tests.reception.tables import Seated, alone, live_tables
from tests.support.players import newest_with
from tests.support.stage import explains, readable, says
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault
from tgbot.tables.log import last_table
from tgbot.tables.model import Ending

HOMES = ["group", "inline", "link", "solo", "lesson"]


@pytest.fixture
async def party(stage):
    return await stage.party(2)


@pytest.mark.parametrize("begun", [False, True], ids=["lobby", "game"])
@pytest.mark.parametrize("command", ["/leave", "/stop"])
@pytest.mark.parametrize("home", HOMES)
async def test_the_table_comes_back_as_it_was_and_plays_on(stage, party, home, command, begun):
    at = await Seated.open(stage, party, home, begun=begun)
    seats = [(seat.user, seat.hosts, seat.presence) for seat in at.table.seats]

    await at.say(at.opener, command)
    assert at.table.ending or at.table.seat_of(at.opener.id) is None
    computer_played = command == "/leave" and begun and not at.table.solo
    told = notices.WELCOME_BACK if computer_played else notices.UNDONE
    assert says(await at.undo(at.opener), told)

    assert [(seat.user, seat.hosts, seat.presence) for seat in at.table.seats] == seats
    assert live_tables(stage) == {at.id}
    assert not newest_with(at.chat_of(at.opener), intents.Undo)
    if home == "lesson":
        await solve(alone(stage, at.opener), 1)
    elif begun:
        await at.finish()
        replayed = last_table(await stage.service.courier.store.logs.read(at.id))
        assert replayed.ending is Ending.FINISHED
    else:
        assert says(await at.press(at.opener, intents.Begin(at.id)), notices.BEGUN)


async def test_only_its_sender_can_undo_it_and_only_for_two_minutes(stage, party):
    at = await Seated.open(stage, party, "group", begun=True)
    await at.say(at.opener, "/stop")
    for other in (party.people[1], party.admin):
        assert explains(await at.undo(at.opener, other), TableFault.NOT_YOURS_TO_UNDO)
    await stage.skip(110)
    assert at.table.ending is Ending.STOPPED
    await stage.skip(11)
    assert explains(await at.undo(at.opener), TableFault.TOO_LATE_TO_UNDO)
    assert at.table is None


async def test_what_an_anonymous_admin_has_stopped_any_admin_can_bring_back(stage, party):
    at = await Seated.open(stage, party, "group", begun=True)
    await at.say(party.admin, "/stop", as_chat=party.chat)
    assert explains(await at.undo(party.admin, at.opener), TableFault.ADMINS_ONLY)
    assert says(await at.undo(party.admin), notices.UNDONE)
    assert last_table(await stage.service.courier.store.logs.read(at.id)) == at.table


async def test_the_mover_gets_a_fresh_turn(stage, party):
    await party.deal()
    table_id = party.table_id
    await stage.skip(50)
    await party.say(party.admin, "/stop")
    await stage.skip(100)
    await party.press(party.admin, intents.Undo)
    await stage.skip(55)
    assert (party.table_id, party.table.moves) == (table_id, 0)


async def test_its_place_is_free_at_once_and_may_be_taken(stage, party):
    at = await Seated.open(stage, party, "group", begun=True)
    await at.say(party.admin, "/stop")
    other = await Seated.open(stage, party, "group")
    assert says(await at.undo(party.admin), notices.PLACE_IS_LOST)
    assert live_tables(stage) == {other.id}


async def test_a_vote_to_stop_is_withdrawn(stage):
    party = await stage.party(4)
    at = await Seated.open(stage, party, "group", begun=True)
    await at.say(at.opener, "/stop")
    await at.undo(at.opener)
    await at.say(party.people[1], "/stop")
    assert (at.table.ending, len(at.table.stop_votes)) == (None, 1)


async def test_a_vote_to_stop_leaves_the_voter_at_the_table(stage):
    party = await stage.party(3)
    at = await Seated.open(stage, party, "link", "society", begun=True)
    mover = stage.telegram.people[at.table.seats[at.table.state.turn].user]
    for text in ("/stop", "/pass"):
        await at.say(mover, text)
    assert at.table.moves == 1


async def test_the_table_is_told_and_a_second_tap_finds_nothing_to_undo(stage, party):
    at = await Seated.open(stage, party, "group", begun=True)
    await at.say(at.opener, "/leave")
    offer = newest_with(party.chat, intents.Undo)
    await at.undo(at.opener)
    assert any("Anna is back at the table" in readable(each.text) for each in party.chat.messages)
    assert explains(await party.press(at.opener, intents.Undo, offer), TableFault.UNDONE_ALREADY)


async def test_the_answer_to_which_table_can_be_undone_as_the_command_could(stage, party):
    await Seated.open(stage, party, "link")
    at = await Seated.open(stage, party, "solo", begun=True)
    (question,) = await at.say(at.opener, "/stop")
    assert "want to stop" in question.text
    await party.press(at.opener, intents.Confirmation, question, table=at.id)
    assert at.table.ending
    assert says(await at.undo(at.opener), notices.UNDONE)


@pytest.mark.parametrize("first", [0, 1])
async def test_two_who_have_left_can_both_come_back(stage, party, first):
    at = await Seated.open(stage, party, "link", begun=True)
    for person in party.people:
        await at.say(person, "/leave")
    for person in (party.people[first], party.people[1 - first]):
        assert says(await at.undo(person), notices.WELCOME_BACK)
        assert at.table.host is not None
    assert all(seat.playing for seat in at.table.seats)


@pytest.mark.parametrize("leavers", list(permutations(range(3), 2)), ids=str)
@pytest.mark.parametrize("first_back", [0, 1])
async def test_when_both_are_back_the_seats_and_the_host_are_as_before(stage, leavers, first_back):
    party = await stage.party(3)
    at = await Seated.open(stage, party, "link")
    before, people = at.table.seats, [party.people[number] for number in leavers]
    for person in people:
        await at.say(person, "/leave")
    for person in (people[first_back], people[1 - first_back]):
        await at.undo(person)
    assert at.table.seats == before


@pytest.mark.parametrize("begun", [False, True])
async def test_whoever_is_kicked_meanwhile_does_not_come_back_with_the_table(stage, party, begun):
    at = await Seated.open(stage, party, "group", begun=begun)
    await at.say(party.admin, "/stop")
    stage.telegram.kick(party.people[1], party.chat, party.admin)
    await stage.settle()
    assert says(await at.undo(party.admin), notices.UNDONE)
    assert [at.table.seat_of(person.id) for person in party.people] == [0, None]


async def test_a_rematch_that_another_has_replaced_stays_closed(stage, party):
    at = await Seated.open(stage, party, "link", begun=True)
    await at.finish()
    await at.press(at.opener, intents.Rematch(at.id))
    await at.say(at.opener, "/stop")
    await at.press(party.people[1], intents.Rematch(at.id))
    assert says(await at.undo(at.opener), notices.PLACE_IS_LOST)
    assert len(live_tables(stage)) == 1


@pytest.mark.parametrize("meanwhile", ["/practice", "erased"])
async def test_a_practice_that_is_replaced_or_erased_stays_closed(stage, meanwhile):
    learner = await stage.solo()
    at = await Seated.open(stage, learner, "lesson")
    await at.say(at.opener, "/stop")
    if meanwhile == "erased":
        await stage.service.courier.tables.erase(at.opener.id)
    else:
        await at.say(at.opener, meanwhile)
    await at.undo(at.opener)
    assert at.id not in live_tables(stage)


async def test_whoever_left_a_lobby_cannot_come_back_once_it_has_begun(stage):
    party = await stage.party(3)
    at = await Seated.open(stage, party, "group")
    await at.say(party.people[2], "/leave")
    await at.press(at.opener, intents.Begin(at.id))
    assert explains(await at.undo(party.people[2]), TableFault.TOO_LATE_TO_UNDO)


async def test_a_practice_that_is_stopped_twice_counts_each_deal_once(stage):
    learner = await stage.solo()
    at, learners = await Seated.open(stage, learner, "lesson"), stage.service.courier.store.learners

    async def deals_after_stopping():
        await at.say(at.opener, "/stop")
        await stage.until(lambda: stage.redis.hexists(f"{stage.prefix}table:{at.id}", "noted"))
        return sum(week.deals for week in (await learners.read(at.opener.id)).weeks.values())

    await solve(learner, 2)
    assert await deals_after_stopping() == 2
    await at.undo(at.opener)
    await solve(learner, 1)
    assert await deals_after_stopping() == 3


async def test_a_contest_goes_on_with_its_pupils_and_reports_again(stage):
    teacher = await stage.solo()
    pupil = await pupil_of(stage, await contest_in(stage, teacher, "/contest 2"), "Pupil")
    await solve(pupil, 1)

    async def deals_reported(reports):
        await teacher.say(teacher.admin, "/stop")
        return (await report_in(stage, teacher.chat, reports))[0][1]

    assert await deals_reported(0) == "1"
    assert says(await teacher.press(teacher.admin, intents.UndoEnd), notices.UNDONE)
    await stage.until(lambda: newest_with(teacher.chat, intents.EndContest))
    await solve(pupil, 1)
    assert await deals_reported(1) == "2"
    await stage.outwait_undo()
    assert explains(
        await teacher.press(teacher.admin, intents.UndoEnd), TableFault.TOO_LATE_TO_UNDO
    )
