"""Every home, front, action and standing, and what reception's pure rules make of each."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tgbot.games import game_named
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Plan
from tgbot.reception import access
from tgbot.reception.access import Afterwards, Belonging
from tgbot.reception.callers import Caller, FromGroup, FromInline, FromPage, FromPrivate
from tgbot.tables import commands as c
from tgbot.tables import lobby
from tgbot.tables.commands import Actor, Role
from tgbot.tables.decide import decide
from tgbot.tables.homes import (
    ByLink,
    Guided,
    InGroup,
    Inline,
    Lesson,
    SideTable,
    Solo,
    has_host,
    is_for_one,
)
from tgbot.tables.model import Ending, Fixture, Options, Seat, Table
from tgbot.tables.places import ChatPlace

OPENER, THIRD, SUBJECT, OWNER = 1, 2, 3, 4
HOMES = {
    "group": InGroup(ChatPlace(-100)),
    "side": SideTable(ChatPlace(-100)),
    "heat": SideTable(ChatPlace(-100)),
    "final": InGroup(ChatPlace(-100)),
    "inline": Inline(ChatPlace(-200, 7), "handle"),
    "link": ByLink(),
    "solo": Solo(ChatPlace(SUBJECT)),
    "lesson": Lesson(Plan()),
    "guided": Guided(),
}
FIXTURES = {"heat": Fixture(1, 1), "final": Fixture(2, 1, True)}
OF_A_GROUP = ("group", "side", *FIXTURES)
FRONTS = ("chat", "page")
ACTIONS = ("join", "move", "rules", "leave", "stop", "undo", "rematch", "review")
STANDINGS = ("seated", "left", "removed", "kicked", "blocked", "onlooker", "stranger")
CANNOT_ARISE = "-"


class Crossing(NamedTuple):
    home: str
    action: str
    front: str
    standing: str

    def __str__(self):
        return " ".join(self)

    @property
    def has_had_a_seat(self):
        return self.standing not in ("onlooker", "stranger")

    @property
    def is_in_the_chat(self):
        return self.standing not in ("kicked", "stranger")

    @property
    def can_arise(self):
        homes = {
            "removed": (*OF_A_GROUP, "link"),
            "kicked": OF_A_GROUP,
            "onlooker": (*OF_A_GROUP, "inline"),
        }
        # A table for one closes when that one leaves, and so never finishes.
        is_deserted = self.standing == "left" and is_for_one(HOMES[self.home])
        is_afterwards = self.action in ("rematch", "review")
        return self.home in homes.get(self.standing, HOMES) and not (is_deserted and is_afterwards)


EVERY_CROSSING = [Crossing(*each) for each in product(HOMES, ACTIONS, FRONTS, STANDINGS)]


def expected():
    lines = (Path(__file__).parent / "crossings.txt").read_text().splitlines()
    header, *rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {
        Crossing(home, action, front, standing): outcome
        for home, action, fronts, *outcomes in rows
        for front in (FRONTS if fronts == "both" else [fronts])
        for standing, outcome in zip(header[3:], outcomes, strict=True)
    }


def outcome_of(crossing):
    if not crossing.can_arise:
        return CANNOT_ARISE
    table, wish = _table_for(crossing), _wish_for(crossing)
    if crossing.action == "move":
        game = game_named(table.game)
        wish = c.Move(game.legal_moves(table.state, game.awaited(table.state))[0])
    answer = _ask(crossing, table, wish)
    if isinstance(answer, Refusal):
        return answer.reason.name.lower()
    if crossing.action == "join":
        assert _ask(crossing, answer, wish).reason.name == "ALREADY_SEATED"
    return "vote" if answer.stop_votes else "yes"


def _table_for(crossing):
    home = HOMES[crossing.home]
    person = Seat(SUBJECT if crossing.has_had_a_seat else OWNER, "Ann")
    seats = (Seat(OPENER, hosts=has_host(home)), Seat(THIRD), person)
    if is_for_one(home):
        seats = {"lesson": (person,), "guided": (person, Seat())}.get(
            crossing.home, (Seat(), person)
        )
    game = "practice" if crossing.home == "lesson" else "digits"
    table = Table(id="", game=game, home=home, options=Options(0), seats=seats)
    # The last seat, after the dealer, has the first move.
    table = replace(table, invitation="code" * has_host(home), leader=max(0, len(seats) - 2))
    table = replace(table, fixture=FIXTURES.get(crossing.home))
    if crossing.action != "join" or crossing.home in ("lesson", "guided", *FIXTURES):
        table = lobby.deal(table, 1, 0).table
    if crossing.standing in ("left", "kicked"):
        table = decide(table, Actor(Role.MEMBER, SUBJECT), c.Leave(undoable=True), 0).table
    if crossing.standing == "removed":
        table = decide(table, Actor(Role.ADMIN, OPENER), c.Unseat(SUBJECT), 0).table
    is_over = crossing.action in ("rematch", "review")
    return replace(table, ending=Ending.FINISHED) if is_over else table


def _wish_for(crossing):
    has_link = (crossing.home, crossing.front) == ("link", "chat")
    return {
        "join": c.Accept("code") if has_link else c.Join(),
        "move": None,
        "rules": c.Look(),
        "leave": c.Leave(),
        "stop": c.AskToStop(),
        "undo": c.Undo("leave"),
        "rematch": Afterwards.REMATCH,
        "review": Afterwards.REVIEW,
    }[crossing.action]


def _ask(crossing, table, wish):
    """The table afterwards, or the refusal."""
    caller = Caller(user=SUBJECT, origin=_origin(crossing))
    blocked = {SUBJECT} if crossing.standing == "blocked" else ()
    stands = access.belonging(table, caller, wish, blocked)
    if stands is Belonging.UNSURE:
        stands = Belonging.INSIDE if crossing.is_in_the_chat else Belonging.OUTSIDE
    actor = access.admit(table, caller, wish, stands)
    if isinstance(actor, Refusal) or isinstance(wish, Afterwards):
        return actor if isinstance(actor, Refusal) else table
    decision = decide(table, actor, wish, 1)
    return decision if isinstance(decision, Refusal) else decision.table


def _origin(crossing):
    home, is_there = HOMES[crossing.home], crossing.is_in_the_chat
    if crossing.front == "page":
        return FromPage(home.place.chat if crossing.home == "inline" and is_there else -999)
    if crossing.home in OF_A_GROUP and is_there:
        return FromGroup(home.place)
    if crossing.home == "inline" and is_there:
        return FromInline(home.place, home.handle)
    return FromPrivate(ChatPlace(SUBJECT))
