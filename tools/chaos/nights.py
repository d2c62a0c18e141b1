"""Game nights: all the tables of a round are played at once, and the outcome is counted anew."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import pairwise, permutations
from math import inf
from random import Random

from tests.support.players import buttons_for, intent_of, link_in
from tgbot.games import game_named
from tgbot.playground.telegram import Button, Chat, Message, Person, StandIn
from tgbot.reception import intents
from tgbot.tables.model import AnyTable, Ending
from tgbot.tables.record import TableRecord
from tools.chaos.answers import Attempt
from tools.chaos.audit import Breach, Findings
from tools.chaos.group import Group, newest
from tools.chaos.groupless import ByLink
from tools.chaos.players import Players

_SECONDS_BEFORE_ASKING_AGAIN = 5
_STANDING = re.compile(r"\d+\) \W*(\w+)\W*: (\d+)")
_MEDAL = re.compile(r"[🥇🥈🥉]\W*(\w+)")


class Club(ByLink):
    takes_typing = True

    def __init__(self, telegram: StandIn, size: int, language: str, chance: Random) -> None:
        super().__init__(telegram, 5 + size % 4, language, chance)
        self.rounds = 1 + size % 2
        self.nights: list[str] = []
        # The message by which each was asked for.
        self.asked_at: list[int] = []

    def chats_told(self) -> list[Chat]:
        return [self.chat, *super().chats_told()]

    def hears(self, record: TableRecord, chat: Chat) -> bool:
        return bool((venue := record.venue_in(chat.id)) and venue.announces)

    async def begin(self, game: str, computers: int) -> None:
        organiser = self.people[0]
        self.asked_at.append(self.chat.last_message_id)
        while not (sign_up := self._new_sign_up()):
            self.command(organiser, "night", game)
            await self.watch(self._new_sign_up, _SECONDS_BEFORE_ASKING_AGAIN)
        link = link_in(sign_up)
        self.nights.append(night := link[1:9])
        await self.insist(
            organiser, sign_up, _button(intents.SetNight(night, "rounds", "", self.rounds))
        )
        await asyncio.gather(*(self._join(person, link) for person in self.people))
        while not self.new_tables():
            await self.press(organiser, self.chat.messages[-1], _button(intents.BeginNight(night)))
            await self.watch(self.new_tables, _SECONDS_BEFORE_ASKING_AGAIN)

    def _new_sign_up(self) -> Message | None:
        shown = newest(self.chat, intents.ShowNight, in_place=False)
        return shown if shown and link_in(shown)[1:9] not in self.nights else None

    async def _join(self, person: Person, link: str) -> None:
        chat = self.telegram.private_chat(person)

        def is_in() -> object:
            return newest(chat, intents.LeaveNight, night=self.nights[-1])

        while not is_in():
            self.telegram.say(person, chat, f"/start {link}")
            await self.watch(is_in, _SECONDS_BEFORE_ASKING_AGAIN)

    def new_tables(self) -> set[str]:
        shown = filter(None, (newest(chat, intents.ShowActions) for chat in self.chats_told()))
        menus = (buttons_for(message, intents.ShowActions)[0] for message in shown)
        return {intent_of(each).table for each in menus} - set(self.tables)

    def has_podium(self) -> bool:
        return any(each.photo and each.id > self.asked_at[-1] for each in self.chat.messages)


def _button(intent: intents.Intent) -> Button:
    return Button("", intents.button_data(intent))


class _Table(ByLink):
    """One of a club's, as those who play there see it."""

    def __init__(self, club: Club, table: str) -> None:
        self.telegram, self.chance, self.chat = club.telegram, club.chance, club.chat
        self.people, self.tables, self._club = club.people, [table], club

    async def begin(self, game: str, computers: int) -> None:
        """It is open already."""

    def board(self) -> Message | None:
        return Group.board(self) or super().board()

    def has_result(self) -> bool:
        """In a group, the review is offered by a link."""
        (table,), told = self.tables, self._club.chats_told()
        links = (
            b.url or "" for each in self.chat.messages[-9:] for row in each.buttons for b in row
        )
        return any(newest(chat, intents.Review, table=table) for chat in told) or any(
            each.endswith(table) for each in links
        )


class NightPlayers(Players):
    group: Club

    def __init__(self, club: Club, patience: float, between_rounds: Callable[[], Awaitable[None]]):
        super().__init__(club, patience)
        self._between_rounds = between_rounds
        self._tables: list[Players] = []

    def attempts(self) -> list[Attempt]:
        return [attempt for each in self._tables for attempt in each.attempts()]

    def moves(self) -> int:
        return sum(each.moves() for each in self._tables)

    async def play(self, game: str, computers: int) -> None:
        club = self.group
        await asyncio.wait_for(club.begin(game, 0), self._patience)
        for _ in range(club.rounds):
            # The seating, as a player knows it: tables of three or four, or else one of five.
            await self._play_round(game, 1 if (game, len(club.people)) == ("society", 5) else 2)
            await self._between_rounds()
        await self._play_round(game, 1)
        await club.chat.changes.until(club.has_podium, self._patience)

    async def _play_round(self, game: str, count: int) -> None:
        club = self.group
        await club.chat.changes.until(lambda: len(club.new_tables()) >= count, self._patience)
        tables = [Players(_Table(club, each), self._patience) for each in club.new_tables()]
        for each in tables:
            each.presses_at_once = self.presses_at_once
            club.tables += each.group.tables
        self._tables += tables
        await asyncio.gather(*(each.play(game, 0) for each in tables))


def check_nights(club: Club, tables: Sequence[AnyTable], findings: Findings) -> None:
    """From the tables that Redis stored, and from what the group was shown."""
    earlier: list[str] = []
    for night, (first, last) in zip(club.nights, pairwise([*club.asked_at, inf]), strict=True):
        played = [each for each in tables if each.part_of == night]
        shown = [each.text for each in club.chat.messages if first < each.id <= last]
        faults = list(faults_of(played, shown, len(club.people), earlier))
        earlier = shown
        for kind, detail in faults:
            findings.breach(kind, f"night {night}: {detail}")
        findings.nights += not faults


def faults_of(
    tables: Sequence[AnyTable], shown: Sequence[str], people: int, earlier: Sequence[str] = ()
) -> Iterator[tuple[Breach, str]]:
    """The podium that was shown `earlier` may come late, or again, once this night is asked for."""
    standings = [{name: int(n) for name, n in _STANDING.findall(text)} for text in shown]
    seats = Counter((e.fixture.round, seat.user) for e in tables for seat in e.seats if e.fixture)
    finals = [each for each in tables if each.fixture and each.fixture.is_final]
    if len(finals) > 1 or max(seats.values(), default=0) > 1:
        yield Breach.OPENED_TWICE, f"seats by round: {seats}"
    elif not finals or any(each.ending is not Ending.FINISHED for each in tables):
        yield Breach.STUCK, "not all its tables were played out"
    else:
        (final,), points = finals, _points([each for each in tables if each not in finals])
        if len(points) != people or points not in standings:
            yield Breach.MISCOUNTED, f"the group was not shown {points}"
        if sorted(points[seat.name] for seat in final.seats) != sorted(points.values())[-4:]:
            yield Breach.MISCOUNTED, "the final is not of the best four"
        places = {seat.name: at for seat, at in zip(final.seats, _places(final), strict=True)}
        podiums = _podiums(shown) - _podiums(earlier) or _podiums(shown)
        if [[*map(places.get, each)] for each in podiums] != [sorted(places.values())[:3]]:
            yield Breach.MISCOUNTED, f"the medals went to {podiums}, and the places were {places}"


def _podiums(texts: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(names) for text in texts if (names := _MEDAL.findall(text))}


def _places(table: AnyTable) -> tuple[int, ...]:
    result = game_named(table.game).result(table.state)
    assert result is not None
    return result.places


def _points(tables: Sequence[AnyTable]) -> dict[str, int]:
    """Each pair at a table shares its part of the points."""
    points = Counter[str]()
    for table in tables:
        for (seat, own), (_, other) in permutations(
            zip(table.seats, _places(table), strict=True), 2
        ):
            points[seat.name] += 12 * ((own <= other) + (own < other)) // (len(table.seats) - 1)
    return dict(points)
