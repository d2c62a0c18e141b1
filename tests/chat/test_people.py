"""What the people in real groups do."""

import asyncio

import pytest

from tests.support.players import buttons_for, newest_with
from tests.support.stage import explains, readable, says
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.commands import Actor, Move, Role
from tgbot.tables.faults import TableFault
from tgbot.tables.model import Presence, Stamp
from tgbot.tables.votes import VOTE_SECONDS


@pytest.mark.parametrize("way", ["leaves", "is removed", "sends /leave"])
@pytest.mark.parametrize("role", ["banker", "top bidder", "mover", "next to move"])
async def test_a_computer_takes_a_leavers_seat(stage, role, way):
    party = await stage.party(4)
    await party.auction()
    await party.move(party.people[0], Bid(1))
    await party.move(party.people[1], Bid(2))
    seat = ["banker", "top bidder", "mover", "next to move"].index(role)
    leaver = party.people[seat]

    if way == "sends /leave":
        await party.say(leaver, "/leave")
    else:
        stage.telegram.kick(leaver, party.chat, leaver if way == "leaves" else party.admin)
        await stage.settle()

    assert [each.user for each in party.table.seats] == [person.id for person in party.people]
    assert party.table.seats[seat].presence is Presence.LEFT
    await party.play(turns=8)
    assert party.table.seats[seat].last_move > 2


async def test_the_table_closes_when_the_last_person_leaves(stage):
    party = await stage.party(1)
    await party.begin("society", computers=2)
    await stage.until(lambda: party.mover)
    board, table_id = party.board, party.table_id

    (offer,) = await party.say(party.people[0], "/leave")
    assert buttons_for(offer, intents.Undo)
    await stage.outwait_undo()
    await stage.until(
        lambda: [key for key in stage.stored_keys if table_id in key] == [f"log:{table_id}"]
    )

    assert not board.buttons
    assert not stage.stored_keys & {"due", "owed", "leases", "live"}


@pytest.mark.parametrize("join_first", [True, False])
async def test_joining_at_the_instant_of_begin(stage, join_first):
    party = await stage.party(2)
    await party.lobby("digits")
    lobby, late = party.board, party.admin
    stage.telegram.say(late, party.private(late), "/start")
    wishes = [(late, intents.Join), (party.people[0], intents.Begin)][:: 1 if join_first else -1]

    presses = {
        kind: stage.telegram.press(person, lobby, buttons_for(lobby, kind)[0])
        for person, kind in wishes
    }
    answer = await presses[intents.Join].answered()
    await stage.settle()

    assert len(party.state.hands) == 2 + join_first
    assert bool(newest_with(party.private(late), intents.Play)) == join_first
    assert join_first or says(answer, notices.ANOTHER_TABLE_BELOW)


async def test_too_few_players_are_offered_computers(stage):
    party = await stage.party(1)
    await party.lobby("society")
    (reply,) = await party.say(party.people[0], "/begin")
    assert explains(reply, TableFault.TOO_FEW, 2)

    await party.press(party.people[0], intents.AddComputer, reply)
    await party.say(party.people[0], "/computer hard")
    await party.say(party.people[0], "/begin")
    assert [seat.level for seat in party.table.seats[1:]] == ["easy", "hard"]
    assert party.state is not None


async def test_a_person_displaces_a_computer_at_a_full_table(stage):
    party = await stage.party(1)
    await party.lobby("society", computers=6)
    (reply,) = await party.say(party.people[0], "/computer")
    assert explains(reply, TableFault.TABLE_FULL)
    await party.say(party.admin, "/join")
    assert [seat.user is None for seat in party.table.seats] == [False, *[True] * 5, False]


@pytest.mark.parametrize("command", ["/play", "/society", "/digits"])
async def test_asking_for_a_second_table_points_to_the_first(stage, command):
    party = await stage.party(2)
    await party.lobby("digits")
    table_id, lobby = party.table_id, party.board

    (reply,) = await party.say(party.admin, command)
    await party.press(party.admin, intents.PostBoard, reply)

    assert party.table_id == table_id
    assert party.board.id > reply.id
    assert lobby not in party.chat.messages


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("anonymous", [False, True])
async def test_an_admin_who_is_not_playing_stops_the_table(stage, begun, anonymous):
    party = await stage.party(3)
    await (party.begin("society") if begun else party.lobby("society"))
    board, button = party.board, party.board.buttons[0][0]

    sent = await party.say(party.admin, "/stop", as_chat=party.chat if anonymous else None)

    (reply,) = (each for each in sent if not buttons_for(each, intents.Undo))
    assert says(reply, notices.STOPPED)
    assert not board.buttons
    assert explains(await party.tap(party.people[0], board, button), TableFault.GONE)


async def test_half_of_the_players_must_agree_to_stop_within_a_few_minutes(stage):
    await stage.start(default_turn=3600)
    party = await stage.party(5)
    await party.auction()
    first, second, third, *_ = party.people

    (reply,) = await party.say(stage.telegram.add_person("Onlooker"), "/stop")
    assert says(reply, notices.ADMINS_ONLY)
    await party.say(first, "/stop")
    await stage.skip(VOTE_SECONDS + 1)
    await party.say(second, "/stop")
    assert explains(await party.press(second, intents.Stop), TableFault.ALREADY_VOTED)
    await party.confirm(third, intents.Stop)
    assert party.table is not None

    await party.confirm(first, intents.Stop)
    assert party.table is None


async def test_being_alone_in_ones_private_chat_gives_no_power_over_a_group(stage):
    party = await stage.party(5)
    await party.auction()
    stop = intents.button_data(
        intents.Confirmation(party.people[0].id, "stop", True, party.table_id)
    )
    await party.tap(party.people[0], party.hand(party.people[0]), stop)
    assert party.table.ending is None


async def test_an_admin_unseats_a_spoiler(stage):
    party = await stage.party(3)
    await party.lobby("society")
    _, other, spoiler = party.people
    remark = stage.telegram.say(spoiler, party.chat, "ha")

    (reply,) = await party.say(other, "/leave", reply_to=remark)
    assert says(reply, notices.ADMINS_ONLY)
    assert len(party.table.seats) == 3

    await party.say(party.admin, "/leave", reply_to=remark)
    assert party.table.seat_of(spoiler.id) is None
    assert explains(await party.press(spoiler, intents.Join), TableFault.BARRED)


async def test_someone_whom_the_bot_cannot_reach_joins_and_gets_the_hand_on_start(stage):
    party = await stage.party(3, started=False)
    await party.say(party.people[0], "/society")
    answers = [await party.press(person, intents.Join) for person in party.people[1:]]
    assert all(answer.opens.endswith("?start=hand") for answer in answers)
    await party.press(party.people[0], intents.Begin)
    assert any(button.url for row in party.board.buttons for button in row)

    for number, person in enumerate(party.people):
        (hand,) = await party.whisper(person, "/start hand")
        assert str(sum(party.state.hands[number])) in hand.text
    assert not any(button.url for row in party.board.buttons for button in row)


async def test_a_player_blocks_the_bot_and_unblocks_it(stage):
    party = await stage.party(3)
    await party.auction((10, 3), (9, 1), (8, 1))
    buyer = party.mover
    stage.telegram.block(buyer)
    for person, move in zip(party.people, (Bid(3), Pass(), Pass()), strict=True):
        await party.move(person, move)

    assert "10" in (await party.press(buyer, intents.Glance)).text
    before = party.hand(buyer)
    stage.telegram.unblock(buyer)
    await stage.settle()
    assert party.hand(buyer).id > before.id
    assert "13" not in party.hand(buyer).text


async def test_one_person_at_two_tables_types_into_the_right_one(stage):
    home = await stage.party(2)
    school = await stage.party(2)
    person = school.people[0] = home.people[0]
    school.chat.title = "School"
    await home.deal()
    home_hand = home.hand(person)
    await school.deal()
    assert "Friends" in home_hand.text
    assert "School" in school.hand(person).text

    (reply,) = await home.whisper(person, "5278")
    assert says(reply, notices.WHICH_TABLE)
    await home.whisper(person, "5278", reply_to=home_hand)
    assert (home.table.moves, school.table.moves) == (1, 0)


async def test_odd_names_can_be_told_apart(stage):
    names = ["\u3164", "\u200f\u202e", "W" * 64, "W" * 63 + "x", "<b>&amp;</b>", "Anna", "Anna"]
    party = await stage.party(7, names=names)
    await party.lobby("society")

    seats = [line for line in readable(party.board.text).splitlines() if line.startswith("👤")]
    assert len(set(seats)) == 7
    assert max(map(len, seats)) < 30
    assert "<b>&amp;</b>" in party.board.text


async def test_an_anonymous_admin_sets_the_language_and_a_channel_is_sent_to_the_button(stage):
    party = await stage.party(1)
    await party.lobby("digits")
    await party.say(party.admin, "/settings")
    await party.press(party.admin, intents.SetAdminsOnly)

    await party.say(party.admin, "/lang ru", as_chat=party.chat)
    channel = stage.telegram.add_group("News", [], kind="channel")
    (reply,) = await party.say(party.admin, "/join", as_chat=channel)

    assert party.table.home.language == "ru"
    assert says(reply, notices.USE_THE_BUTTON, "ru")
    assert len(party.table.seats) == 1
    await party.press(party.admin, intents.Join, reply)
    assert party.table.seat_of(party.admin.id) == 1


async def test_two_presses_at_once_on_two_workers_make_one_move(stage):
    party = await stage.party(3)
    await party.auction()
    tables, actor = stage.service.courier.tables, Actor(Role.MEMBER, party.mover.id)
    from_one_read = await stage.service.courier.store.tables.load(party.table_id)

    def bid(amount):
        move = Move(Bid(amount), Stamp(1, 0))
        return tables.execute(party.table_id, actor, move, loaded=from_one_read)

    outcomes = await asyncio.gather(bid(3), bid(4))

    assert [each.refusal and each.refusal.reason for each in outcomes] == [
        None,
        TableFault.ALREADY_MOVED,
    ]
    assert party.table.moves == 1
