"""Hosts and guests, places, and what a refusal may cost."""

import json

import pytest

from tests.chat.test_contests import contest_in
from tests.chat.test_lessons import solve
from tests.reception.tables import Seated, live_tables
from tests.support.learners import deal_on, lesson_in
from tests.support.pages import is_own_turn, keys_of
from tests.support.players import buttons_for
from tests.support.stage import explains, says
from tgbot.reception import intents
from tgbot.reception.limits import TAP_GUARD
from tgbot.screens import notices
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import stamp_of


@pytest.fixture
async def party(stage):
    return await stage.party(3)


async def test_only_the_seated_see_the_link(stage, live, party):
    at = await Seated.open(stage, party, "link")
    guest, host = party.people[2], at.opener
    pages = {person: await live.open(person, at.key()) for person in (guest, host)}
    await at.press(
        host, intents.Confirmation(host.id, "unseat", True, at.id, intents.mark_of(at.id, guest.id))
    )
    await at.press(host, intents.SetLink(at.id, True))
    code = at.table.invitation

    await pages[host].until(lambda: code in json.dumps(pages[host].frame))
    pages[party.admin] = await live.open(party.admin, at.key())

    for outsider in (guest, party.admin):
        assert code not in json.dumps(pages[outsider].frames)
        assert not keys_of(pages[outsider].frame, intents.AtTable)


async def test_only_the_host_closes_a_lobby_by_link(stage, party):
    party.people.pop()
    at = await Seated.open(stage, party, "link")
    guest = party.people[1]
    await at.press(guest, intents.ShowActions(at.id))
    assert not buttons_for(party.hand(guest), intents.Stop)
    assert explains(await at.press(guest, intents.Stop(at.id)), TableFault.HOST_ONLY)
    assert explains((await at.say(guest, "/stop"))[0], TableFault.HOST_ONLY)
    assert at.table.ending is None


@pytest.mark.parametrize("begun", [False, True])
async def test_whoever_becomes_the_host_is_told(stage, party, begun):
    at = await Seated.open(stage, party, "link", begun=begun)

    def told(text):
        return [
            any(text in each.text for each in party.private(one).messages) for one in party.people
        ]

    await at.say(at.opener, "/leave")
    assert told("You are now the host") == [False, True, False]
    await at.undo(at.opener)
    assert told("is the host again") == [False, True, False]


async def test_an_invitation_that_is_opened_again_shows_the_table(stage, party):
    at = await Seated.open(stage, party, "link")
    guest = party.people[1]
    for _ in range(2):
        (shown,) = await at.say(guest, f"/start {at.link}")
        assert shown is at.shown_to(guest)
        await at.press(at.opener, intents.Begin(at.id))


@pytest.mark.parametrize("intent", [intents.Invite("digits"), intents.Open("practice")])
async def test_a_double_tap_opens_one_table(stage, party, intent):
    person, data = party.people[0], intents.button_data(intent)
    for _ in range(2):
        stage.telegram.press(person, party.hand(person), data)
    await stage.settle()
    assert len(live_tables(stage)) == 1


async def test_a_tap_on_the_page_is_no_double_tap_because_the_board_was_edited(stage, live):
    stage.tap_guard = TAP_GUARD
    await stage.start(computer_pause=TAP_GUARD + 0.1)
    party = await stage.party(1)
    person = party.people[0]
    for command in ("/society", "/computer", "/computer", "/begin"):
        await party.say(person, command)
    page = await live.open(person, party.board)

    for _ in range(3):
        # Just as the board catches up with the computers' answer to the last tap.
        await stage.until(
            lambda: (
                is_own_turn(page.frame)
                and party.record.board.shown.stamp == stamp_of(party.table)
                and intents.read_button(keys_of(page.frame)[-1]).moves == party.table.moves
            )
        )
        moves = party.table.moves
        assert not (await page.press(keys_of(page.frame)[-1]))["refused"]
        await stage.until(lambda moves=moves: party.table.moves > moves + 1)


@pytest.mark.parametrize("begun", [False, True])
async def test_tables_in_deleted_topics_free_their_places(stage, begun):
    party = await stage.party(2, kind="forum")
    topics = [stage.telegram.open_topic(party.chat) for _ in range(4)]
    for topic in topics[:3]:
        await (party.in_topic(topic).begin if begun else party.in_topic(topic).lobby)("digits")
    last = party.in_topic(topics[3])
    assert says((await last.say(party.admin, "/digits"))[0], notices.ANOTHER_TABLE)

    for topic in topics[:3]:
        stage.telegram.delete_topic(party.chat, topic)
    await last.say(party.admin, "/digits")

    assert last.table.state is None


async def test_a_refused_request_adds_nothing_to_the_load(stage):
    party, controls = await stage.party(4, kind="forum"), stage.service.courier.store.controls
    await contest_in(stage, party)
    for _ in range(3):
        await party.in_topic(stage.telegram.open_topic(party.chat)).say(party.admin, "/digits")
    before = (await controls.status()).load

    for person in party.people:
        for command in ("/contest", "/digits") * 2:
            await party.say(person, command)

    # One table counts for 0.35. The first refusal has the three boards written again.
    assert (await controls.status()).load < before + 0.35


async def test_erasing_takes_a_lesson_with_it_and_later_work_counts(stage):
    learner = await stage.solo()
    at = await Seated.open(stage, learner, "lesson")
    await solve(learner, 4)
    await learner.say(learner.admin, "/privacy")
    await learner.confirm(learner.admin, intents.Erase)
    await stage.until(lambda: at.record is None)
    opening = stage.redis.lindex(f"{stage.prefix}log:{at.id}", 0)
    assert (learner.admin.name in opening, str(learner.admin.id) in opening) == (False, False)

    await learner.say(learner.admin, "/practice")
    assert len(deal_on(lesson_in(learner.chat))[0]) == 2
    await solve(learner, 1)
    assert (await learner.say(learner.admin, "/me"))[-1].photo


async def test_erasing_leaves_no_id_in_the_log_of_a_solo_game(stage):
    learner = await stage.solo()
    at = await Seated.open(stage, learner, "solo", begun=True)
    await stage.service.courier.tables.erase(at.opener.id)
    assert str(at.opener.id) not in stage.redis.lindex(f"{stage.prefix}log:{at.id}", 0)
