"""Someone who is at several tables: what they type reaches the one meant, or they are asked."""

import pytest

from tests.chat.test_contests import contest_in
from tests.reception.tables import Seated, alone, live_tables, tables_on
from tests.support.players import buttons_for, link_in
from tests.support.stage import readable, says
from tgbot.i18n.words import words_in
from tgbot.reception import intents
from tgbot.screens import menus, notices
from tgbot.screens.screen import Voice, plain


@pytest.fixture
async def party(stage):
    return await stage.party(3)


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("command", ["/stop", "/leave", "/begin", "/computer", "/join"])
async def test_a_command_asks_and_its_button_then_acts_there(stage, party, command, begun):
    link = await Seated.open(stage, party, "link")
    group = await Seated.open(stage, party, "group", begun=begun)
    person, before = link.opener, (link.table, group.table)
    await party.whisper(person, "/board")
    await party.press(person, intents.PostBoard, party.hand(person), table=group.id)

    (question,) = await party.whisper(person, command)

    assert says(question, notices.WHICH_TABLE)
    takes_it = not (begun and command in ("/begin", "/computer"))
    assert set(tables_on(question)) - {None} == {link.id, *[group.id] * takes_it}
    assert (link.table, group.table) == before
    await party.press(person, intents.AtTable | intents.Confirmation, question, table=link.id)
    assert (link.table != before[0], group.table) == (command != "/join", before[1])


async def test_a_reply_says_which_and_the_only_one_needs_no_saying(stage, party):
    link = await Seated.open(stage, party, "link", begun=True)
    group = await Seated.open(stage, party, "group", begun=True)
    person = party.people[1]

    await party.whisper(person, "/leave", reply_to=link.shown_to(person))
    assert (link.table.seat_of(person.id), group.table.seat_of(person.id)) == (None, 1)

    # It may be a second tap on the same command.
    assert any(says(each, notices.ONE_HAS_ENDED) for each in await party.whisper(person, "/leave"))
    assert group.table.seat_of(person.id) == 1
    await party.whisper(person, "/leave")
    assert group.table.seat_of(person.id) is None


@pytest.mark.parametrize("command", ["/stop", "/leave", "/begin"])
@pytest.mark.parametrize("contest", [False, True])
async def test_in_a_group_a_reply_to_a_closed_table_spares_the_open_one(
    stage, party, command, contest
):
    if contest:
        await contest_in(stage, party)
    closed = await Seated.open(stage, party, "group")
    board = party.chat.find(closed.record.board.shown.message)
    await closed.say(party.admin, "/stop", reply_to=board)
    at = await Seated.open(stage, party, "group")
    before = at.table

    asked = await at.say(at.opener, command, reply_to=board)

    assert says(asked[0], notices.REPLY_TO_NO_TABLE)
    assert at.table == before
    await party.press(at.opener, intents.AtTable | intents.Confirmation, asked[0], table=at.id)
    assert at.table != before


async def test_in_a_group_a_reply_to_any_message_of_the_bot_can_join(stage, party):
    at = await Seated.open(stage, party, "group")
    (other,) = await at.say(party.admin, "/lang")
    await at.say(party.admin, "/join", reply_to=other)
    assert at.table.seat_of(party.admin.id) is not None


@pytest.mark.parametrize("command", ["/stop", "/leave", "/board", "/number 1234"])
@pytest.mark.parametrize("beside", [False, True])
async def test_a_reply_to_an_inline_table_reaches_no_other(stage, party, command, beside):
    tables = [await Seated.open(stage, party, "inline", begun=True)]
    tables += [await Seated.open(stage, party, "group", begun=True)] if beside else []
    before = [at.table for at in tables]
    for person in (party.people[0], party.people[1], party.admin):
        answer = await party.say(person, command, reply_to=tables[0].inline)
        assert says(answer[0], notices.USE_ITS_BUTTONS)
    assert [at.table for at in tables] == before


@pytest.mark.logs_errors
async def test_a_reply_to_a_table_that_is_set_aside_still_gets_the_rules(stage, party):
    await party.auction()
    board = party.board
    stage.redis.hset(party.key, "record", "{")
    stage.telegram.say(party.people[0], party.chat, "/rules", reply_to=board)
    await stage.until(lambda: any("secret money cards" in e.text for e in party.chat.messages[-2:]))


async def test_talk_in_reply_to_an_inline_table_gets_no_answer(stage, party):
    at = await Seated.open(stage, party, "inline", "society", begun=True)
    party.chat.bot_status = "administrator"
    assert not await party.say(party.admin, "you should have typed /pass", reply_to=at.inline)
    assert party.chat.messages[-1].update


async def test_a_reply_to_an_inline_table_gets_the_rules_of_its_game(stage, party):
    at = await Seated.open(stage, party, "inline", "digits", begun=True)
    await Seated.open(stage, party, "group", "society", begun=True)
    await party.say(at.opener, "/rules", reply_to=at.inline)
    rules = readable(plain(menus.rules(Voice(words_in("en"), "", False), "digits").text))
    assert readable(party.hand(at.opener).text)[:200] == rules[:200]


@pytest.mark.parametrize("practises", [False, True])
async def test_what_is_typed_after_an_erasure_may_be_for_the_lesson_that_it_ended(
    stage, party, practises
):
    await party.auction()
    person, at_home = party.mover, alone(stage, party.mover)
    for text in [*["/practice"] * practises, "/privacy"]:
        await party.whisper(person, text)
    await at_home.press(person, intents.Erase)
    await at_home.press(person, intents.Confirmation, yes=True)

    answers = await party.whisper(person, "12")

    assert any(says(each, notices.ONE_HAS_ENDED) for each in answers) == practises
    assert party.table.moves == (0 if practises else 1)


@pytest.mark.parametrize("text", ["/hand", "/board", "hm"])
async def test_a_reply_brings_up_that_table_alone(stage, party, text):
    link = await Seated.open(stage, party, "link", begun=True)
    await Seated.open(stage, party, "solo", begun=True)
    (shown,) = await party.whisper(link.opener, text, reply_to=link.shown_to(link.opener))
    assert shown is link.shown_to(link.opener)


async def test_a_pass_is_for_the_only_game_that_has_one(stage, party):
    await Seated.open(stage, party, "link", "digits", begun=True)
    await party.auction()
    await party.whisper(party.mover, "пас")
    assert party.table.moves == 1


async def test_a_move_that_is_asked_about_need_not_be_typed_again(stage, party):
    link = await Seated.open(stage, party, "link", "society", begun=True)
    await party.auction()
    (question,) = await party.whisper(party.mover, "12")
    assert (party.table.moves, link.table.moves) == (0, 0)
    await party.press(party.mover, intents.Play, question, table=party.table_id)
    assert (party.state.calls[0].amount, link.table.moves) == (12, 0)


@pytest.mark.parametrize("begun", [False, True])
async def test_someone_who_was_removed_is_told_so_and_asked(stage, party, begun):
    party.people.reverse()
    link = await Seated.open(stage, party, "link", "society", begun=begun)
    party.people.reverse()
    await party.auction()
    person, shown = party.mover, link.shown_to(party.mover)
    mark = intents.mark_of(link.id, person.id)
    await link.press(
        link.opener, intents.Confirmation(link.opener.id, "unseat", True, link.id, mark)
    )
    assert says(shown, notices.REMOVED)

    assert any(says(each, notices.REMOVED_FROM_ONE) for each in await party.whisper(person, "12"))

    assert party.table.moves == 0
    await party.whisper(person, "12")
    assert party.table.moves == 1


async def test_stop_does_not_end_a_contest_for_a_practice(stage):
    teacher = await stage.solo()
    offer = await contest_in(stage, teacher)
    practice = await Seated.open(stage, teacher, "lesson")

    (question,) = await teacher.say(teacher.admin, "/stop")
    await teacher.press(teacher.admin, intents.Confirmation, question, table=practice.id)
    (question,) = await teacher.say(teacher.admin, "/stop")

    assert says(question, notices.ONE_HAS_ENDED)
    assert not live_tables(stage)
    assert buttons_for(offer, intents.EndContest)
    await teacher.press(teacher.admin, intents.Confirmation, question)
    await stage.until(lambda: not buttons_for(offer, intents.EndContest))


async def test_in_a_group_stop_asks_only_those_who_could_mean_either(stage, party):
    await contest_in(stage, party)
    await party.begin("digits")
    assert says((await party.say(party.admin, "/stop"))[0], notices.WHICH_TABLE)
    assert not party.table.stop_votes
    await party.say(party.people[0], "/stop")
    assert len(party.table.stop_votes) == 1


async def test_beginning_one_lesson_ends_no_other(stage):
    teacher, learner = await stage.solo(), await stage.solo()
    link = link_in(await contest_in(stage, teacher))
    for text in ("/practice", "/daily", f"/start {link}"):
        await learner.say(learner.admin, text)
    assert len(live_tables(stage)) == 3
    (listed,) = await learner.say(learner.admin, "/board")
    labels = sorted(readable(button.text).split(" ", 2)[2] for (button,) in listed.buttons)
    assert labels == ["Contest", "Daily puzzle", "Practice"]


@pytest.mark.parametrize("home", ["lesson", "link", "solo", "inline", "group"])
async def test_the_rules_are_those_of_the_game_in_hand(stage, party, home):
    at = await Seated.open(stage, party, home, begun=True)
    game = "practice" if home == "lesson" else "digits"
    rules = readable(plain(menus.rules(Voice(words_in("en"), "", False), game).text))[:200]

    (typed,) = await party.whisper(at.opener, "/rules")
    await at.press(at.opener, intents.ShowActions(at.id), typed)
    await party.press(at.opener, intents.Show, menu := party.hand(at.opener), menu="rules")

    assert [readable(each.text)[:200] for each in (typed, menu)] == [rules] * 2


async def test_with_two_games_in_hand_the_rules_ask_which(stage, party):
    await Seated.open(stage, party, "link", "society")
    at = await Seated.open(stage, party, "solo")
    (asked,) = await party.whisper(at.opener, "/rules")
    assert len(buttons_for(asked, intents.Show, menu="rules")) == 2


@pytest.mark.parametrize("stray", ["hello?", "", "/nonsense", "/start"])
@pytest.mark.parametrize("home", ["link", "lesson"])
async def test_a_stray_message_leads_back_to_the_game(stage, party, home, stray):
    at = await Seated.open(stage, party, home, begun=True)
    (shown,) = await party.whisper(at.opener, stray)
    assert shown is at.shown_to(at.opener)


async def test_every_table_on_the_list_is_named_and_opens(stage, party):
    tables = [await Seated.open(stage, party, home) for home in ("group", "solo", "lesson", "link")]
    person = party.people[0]
    (listed,) = await party.whisper(person, "/board")
    assert len({readable(button.text)[3:] for (button,) in listed.buttons}) == len(tables)

    for at in tables:
        await party.press(person, intents.PostBoard, listed, table=at.id)
        assert tables_on(party.hand(person)) == [at.id]
        await at.press(person, intents.ShowActions(at.id), party.hand(person))
        name = {
            "group": "Friends",
            "solo": "against computers",
            "lesson": "Practice",
            "link": "by link",
        }
        assert name[at.home] in party.hand(person).text
        await party.press(person, intents.Stop, party.hand(person))
        assert name[at.home] in party.hand(person).text


async def test_a_groups_lobby_keeps_up_in_private_and_can_be_begun_there(stage, party):
    at = await Seated.open(stage, party, "group")
    await at.press(at.opener, intents.PostBoard(at.id), party.hand(at.opener))
    await party.press(party.people[1], intents.AddComputer)
    assert "🤖" in at.shown_to(at.opener).text.partition("⏱")[0]
    await alone(stage, at.opener).set_up(at.opener, intents.TableRule, rule="work_it_out")
    assert "rule:work_it_out" in stage.redis.hgetall(f"{stage.prefix}prefs:{party.chat.id}")
    await alone(stage, at.opener).press(at.opener, intents.Begin)
    assert buttons_for(at.shown_to(at.opener), intents.Play)
