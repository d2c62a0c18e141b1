"""Friends with no group, each in their own private chat."""

from random import Random

import pytest

from tests.support.players import (
    asks,
    buttons_for,
    choose_presses,
    link_in,
    move_buttons,
    newest_with,
)
from tests.support.stage import NAMES, Party, explains, readable, says
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.store.table_fields import read_record
from tgbot.tables.faults import TableFault


class Friends:
    def __init__(self, stage, languages):
        self.stage = stage
        self.people = [
            stage.telegram.add_person(name, language_code=code)
            for name, code in zip(NAMES, languages, strict=False)
        ]
        self.host = self.people[0]

    def at(self, person):
        return Party(self.stage, self.stage.telegram.private_chat(person), [person], person)

    async def invite(self, game="society", seated=None):
        (lobby,) = await self.at(self.host).say(self.host, f"/invite {game}")
        self.link = link_in(lobby)
        for guest in self.people[1:seated]:
            await self.follow(guest)
        return self

    async def follow(self, person, link=None):
        return (await self.at(person).say(person, f"/start {link or self.link}"))[-1]

    async def press(self, person, kind, **fields):
        return await self.at(person).press(person, kind, **fields)

    @property
    def table(self):
        stored = self.stage.redis.hgetall(f"{self.stage.prefix}table:{self.link[1:9]}")
        fields = {name.encode(): value.encode() for name, value in stored.items()}
        return read_record("", fields).table if fields else None

    async def play(self):
        chance = Random(1)
        while self.table:
            person = await self.stage.until(lambda: self.mover or not self.table)
            if self.table:
                board = self.at(person).board
                for button in [*choose_presses(board, chance), *move_buttons(board, "x")]:
                    await self.at(person).tap(person, board, button)

    @property
    def mover(self):
        boards = ((person, self.at(person).board) for person in self.people)
        return next((person for person, board in boards if board and asks(board, person)), None)


@pytest.fixture
async def friends(stage):
    await stage.start()
    return Friends(stage, ("en", "ru", "fa"))


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_whole_game_each_in_their_own_language(stage, friends, game):
    await friends.invite(game)
    await friends.press(friends.host, intents.Begin)
    await friends.play()
    await stage.settle()

    for person in friends.people:
        chat = friends.at(person).chat
        (button,) = buttons_for(newest_with(chat, intents.Rematch), intents.Rematch)
        assert says(button, "Rematch", person.language_code)
        assert any(message.photo for message in chat.messages)
    assert not any("tg://user" in call.params.get("text", "") for call in stage.telegram.calls)
    record, *_ = await friends.at(friends.host).say(friends.host, "/me")
    assert "in 1 game" in record.text
    assert all(f"{each.name}: ahead" in readable(record.text) for each in friends.people[1:])


async def test_the_lobby_shares_its_link(friends):
    await friends.invite(seated=1)
    share = friends.at(friends.host).board.buttons[0][0].url
    assert share.startswith(
        "https://t.me/share/url?url=https%3A%2F%2Ft.me%2Fgame_table_bot%3Fstart"
    )
    assert friends.link in share


async def test_a_link_that_gives_no_seat_says_why_and_offers_a_table(stage, friends):
    await friends.invite("digits", seated=2)
    late = stage.telegram.add_person("Late")

    async def refused(reason, link=None):
        reply = await friends.follow(late, link)
        assert explains(reply, reason), reply.text
        assert buttons_for(reply, intents.Show, menu="invite")

    for made_up in (friends.link[:-1], friends.link[:9], "tAAAAAAAAbbbb", "nonsense", "t"):
        await refused(TableFault.NOT_INVITED, made_up)
    for number in range(6):
        await friends.follow(stage.telegram.add_person(f"Guest {number}"))
    await refused(TableFault.TABLE_FULL)
    await friends.press(friends.host, intents.Begin)
    await refused(TableFault.ALREADY_BEGUN)
    for seat in friends.table.seats[:4]:
        person = stage.telegram.people[seat.user]
        await friends.at(person).say(person, "/stop")
    await refused(TableFault.GONE)
    await stage.outwait_undo()
    await stage.until(lambda: friends.table is None)
    await refused(TableFault.GONE)


async def test_a_groups_table_cannot_be_reached_by_a_link(stage, friends):
    party = await stage.party(1)
    await party.lobby("digits")
    reply = await friends.follow(friends.host, f"t{party.table_id}")
    assert explains(reply, TableFault.NOT_INVITED)
    assert len(party.table.seats) == 1


async def test_the_host_unseats_someone_and_withdraws_the_link(friends):
    await friends.invite(seated=2)
    host, guest, third = friends.people
    await friends.press(guest, intents.ShowActions)
    assert not newest_with(friends.at(guest).chat, intents.Unseat | intents.SetLink)
    withdrawing = intents.button_data(intents.SetLink(friends.table.id, False))
    answer = await friends.at(guest).tap(guest, friends.at(guest).board, withdrawing)
    assert explains(answer, TableFault.HOST_ONLY, language="ru")

    await friends.press(host, intents.ShowActions)
    await friends.at(host).confirm(host, intents.Unseat)
    assert [seat.user for seat in friends.table.seats] == [host.id]
    assert friends.at(guest).board is None or not buttons_for(
        friends.at(guest).board, intents.Begin
    )
    assert explains(await friends.follow(guest), TableFault.BARRED, language="ru")
    await friends.press(host, intents.SetLink)
    assert explains(await friends.follow(third), TableFault.NOT_INVITED, language="fa")


async def test_the_next_person_hosts_when_the_host_leaves_and_the_host_can_come_back(friends):
    await friends.invite()
    await friends.at(friends.host).say(friends.host, "/leave")
    assert friends.table.host == friends.people[1].id
    assert buttons_for(await friends.follow(friends.host), intents.Begin)


async def test_the_host_sets_the_clock_and_the_rules_in_the_lobby(friends):
    await friends.invite()
    await friends.press(friends.host, intents.ShowOptions)
    for seconds in (30, 60, 120, 600, 3600, 4 * 3600, 12 * 3600, 0):
        await friends.press(friends.host, intents.TableClock, seconds=seconds)
        assert friends.table.options.turn_seconds == seconds
    await friends.press(friends.host, intents.TableRule, rule="short_game")
    await friends.press(friends.host, intents.Begin)
    assert len(friends.table.state.lots) == 8


@pytest.mark.parametrize("bot_is_told", [True, False])
async def test_someone_who_blocks_the_bot_holds_up_nobody(stage, bot_is_told):
    await stage.start(default_turn=0)
    friends = await Friends(stage, ("en",) * 3).invite()
    await friends.press(friends.host, intents.Begin)
    mover = friends.mover
    blocker = friends.people[(friends.people.index(mover) + 1) % 3]
    if bot_is_told:
        stage.telegram.block(blocker)
    else:
        friends.at(blocker).chat.bot_status = "kicked"
    await friends.at(mover).say(mover, "1")
    await stage.until(lambda: friends.table.moves == 2)

    stage.telegram.unblock(blocker)
    await stage.settle()
    await friends.press(blocker, intents.ComeBack)
    assert all(seat.playing for seat in friends.table.seats)


async def test_a_rematch_takes_one_tap_each(stage, friends):
    await friends.invite("digits")
    await friends.press(friends.host, intents.AddComputer)
    await friends.press(friends.host, intents.Begin)
    await friends.play()
    first, second, third = friends.people

    await friends.press(second, intents.Rematch)
    assert not newest_with(friends.at(first).chat, intents.Accept).silent
    await friends.press(first, intents.Accept)
    await friends.press(third, intents.Rematch)
    friends.link = link_in(friends.at(second).board)
    assert [seat.user for seat in friends.table.seats] == [second.id, None, first.id, third.id]


async def test_board_lists_ones_tables_with_those_that_wait_first(stage, friends):
    host = friends.host
    await friends.invite("society", seated=1)
    await friends.at(host).begin("digits")
    await stage.until(lambda: asks(friends.at(host).board, host))

    (listed,) = await friends.at(host).say(host, "/board")
    first, second = listed.text.split("\n\n")[1:]
    assert ("1111-9999" in first, "👉" in first, "High Society" in second) == (True,) * 3
    await friends.at(host).tap(host, listed, listed.buttons[1][0])
    assert friends.link in friends.at(host).last.text
    assert says((await friends.at(host).say(host, "/stop"))[0], notices.WHICH_TABLE)


async def test_a_link_outlasts_the_quarter_hour_and_a_late_guest_rings_the_host(stage, friends):
    await friends.invite(seated=1)
    await stage.skip(3600)
    await friends.follow(friends.people[1])
    assert not friends.at(friends.host).board.silent


async def test_a_repeated_invite_opens_one_table(stage, friends):
    said = stage.telegram.say(friends.host, friends.at(friends.host).chat, "/invite digits")
    stage.telegram.repeat(said)
    await stage.settle()
    assert stage.redis.scard(stage.prefix + "live") == 1


async def test_erasing_takes_one_out_of_the_others_records(stage, friends):
    await friends.invite("digits", seated=2)
    await friends.press(friends.host, intents.Begin)
    await friends.play()
    await stage.settle()
    guest = friends.people[1]
    await friends.at(guest).say(guest, "/privacy")
    await friends.at(guest).confirm(guest, intents.Erase)
    assert not [key for key in stage.stored_keys if key.startswith("rivals:")]
