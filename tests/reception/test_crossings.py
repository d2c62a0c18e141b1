"""`crossings.txt` says what is expected: of the pure rules all of it, and of the bot a sample."""

import ast
import re
from random import Random
from typing import get_args

import pytest

from tests.operations.helpers import ROOT
from tests.reception.crossings import (
    CANNOT_ARISE,
    EVERY_CROSSING,
    FIXTURES,
    HOMES,
    OF_A_GROUP,
    expected,
    outcome_of,
)
from tests.reception.tables import Seated
from tests.support.stage import readable, written
from tgbot.games import game_named
from tgbot.games.interface import Refusal
from tgbot.i18n.words import words_in
from tgbot.reception import intents
from tgbot.reception.outcomes import Denial
from tgbot.screens import notices
from tgbot.screens.screen import plain
from tgbot.tables.faults import TableFault
from tgbot.tables.homes import Home
from tgbot.tables.progress import awaited, stamp_of

EXPECTED = expected()
REASONS = {reason.name.lower(): reason for reason in (*TableFault, *Denial)}
# Telegram may hide a member from a page, so it words these refusals as a way on.
IN_THE_CHAT = {"join": notices.JOIN_IN_CHAT, "rematch": notices.REMATCH_IN_CHAT}


def test_every_crossing_has_the_outcome_that_the_table_gives():
    assert {type(home) for home in HOMES.values()} == set(get_args(Home))
    assert {each: outcome_of(each) for each in EVERY_CROSSING} == EXPECTED


def test_every_choice_between_homes_ends_in_assert_never():
    """That is what has the type checker name it when a home is added."""
    homes, choices = {kind.__name__ for kind in get_args(Home)}, 0
    for path in (ROOT / "tgbot").rglob("*.py"):
        assert not re.search(r"isinstance\([\w.]*home, ", path.read_text()), path.name
        for function in ast.walk(ast.parse(path.read_text())):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
                patterns = (each for each in ast.walk(function) if isinstance(each, ast.MatchClass))
                if homes & {ast.unparse(each.cls) for each in patterns}:
                    choices += 1
                    assert "assert_never(" in ast.unparse(function), f"{path.name}: {function.name}"
    assert choices > 10


def can_be_tried(crossing):
    """A page has no menu of the chat's and no ↩️, and these players can finish no lesson."""
    not_on_a_page = crossing.front == "page" and crossing.action in ("rules", "undo")
    too_long = crossing.home in ("lesson", "guided") and crossing.action in ("rematch", "review")
    not_inline = (crossing.home, crossing.front, crossing.action) == ("inline", "chat", "rules")
    return EXPECTED[crossing] != CANNOT_ARISE and not (not_on_a_page or too_long or not_inline)


def sample(homes, size):
    """As many of each outcome as can be."""
    shuffled = Random(1).sample(EVERY_CROSSING, len(EVERY_CROSSING))
    by_outcome = {}
    for crossing in filter(can_be_tried, (each for each in shuffled if each.home in homes)):
        outcome = EXPECTED[crossing]
        by_outcome.setdefault((outcome, crossing.action * (outcome == "yes")), []).append(crossing)
    ranked = [(rank, each) for some in by_outcome.values() for rank, each in enumerate(some)]
    return [each for _, each in sorted(ranked)[:size]]


FURTHER = {"side", *FIXTURES}
SAMPLE = [*sample(HOMES.keys() - FURTHER, 30), *sample(FURTHER, 20)]


@pytest.mark.parametrize("crossing", SAMPLE, ids=str)
async def test_the_bot_does_as_the_table_says(stage, live, crossing):
    party = await stage.party(4 if crossing.home in FIXTURES else 3)
    at = await Seated.open(stage, party, crossing.home, begun=crossing.action != "join")
    person = await _stand(stage, at, crossing)
    intent = _intent(at, crossing, person)
    if crossing.action in ("rematch", "review"):
        await at.finish()
    page = None
    if crossing.front == "page":
        page = await live.open(
            person, at.key(), chat=party.chat if crossing.is_in_the_chat else None
        )
    if crossing.standing == "blocked":
        await stage.service.courier.store.controls.block(person.id, True)
        await stage.until(lambda: stage.service.reception.gate.is_blocked(person.id))

    if page:
        answer = await page.press(intents.button_data(intent))
        # The socket of someone who is blocked is closed.
        said = plain(answer["text"]) if answer else words_in("en").say(notices.BLOCKED)
    else:
        in_private = not crossing.is_in_the_chat or crossing.action == "review"
        message = party.hand(person) if in_private else None
        said = (await at.press(person, intent, message)).text
        if notices.PRESS_AGAIN in said:
            said = (await at.press(person, intent, message)).text

    told = {name for name, reason in REASONS.items() if _explanation(reason) in readable(said)}
    outcome = EXPECTED[crossing]
    is_shown_the_table = outcome == "already_seated" and isinstance(intent, intents.Accept)
    if outcome == "already_begun":
        assert "another table" in said
        return
    if page and outcome in ("not_seated", "not_in_group") and crossing.action in IN_THE_CHAT:
        assert (readable(said), answer["leads_back"]) == (IN_THE_CHAT[crossing.action], True)
        return
    assert told == (set() if outcome in ("yes", "vote") or is_shown_the_table else {outcome})
    if crossing.action == "stop" and not told:
        assert bool(at.table and at.table.stop_votes) == (outcome == "vote")


def _explanation(reason):
    return readable(plain(notices.explain(words_in("en"), Refusal(reason, (3, 3)))))


async def _stand(stage, at, crossing):
    """Gives someone of that standing."""
    party, telegram = at.party, stage.telegram
    if not crossing.has_had_a_seat:
        person = telegram.add_person("Newcomer")
        await party.whisper(person, "/start")
        if crossing.is_in_the_chat:
            telegram.join(person, party.chat)
        return person
    person = at.people[-1]
    if crossing.action == "move" and crossing.standing == "seated":
        await stage.until(lambda: at.table.seats[awaited(at.table)].user)
        return telegram.people[at.table.seats[awaited(at.table)].user]
    if crossing.standing in ("left", "kicked"):
        await at.say(person, "/leave")
    if crossing.standing == "kicked":
        telegram.kick(person, party.chat, party.admin)
    if crossing.standing == "removed":
        remover = party.admin if crossing.home in OF_A_GROUP else at.opener
        mark = intents.mark_of(at.id, person.id)
        await at.press(remover, intents.Confirmation(remover.id, "unseat", True, at.id, mark))
    await stage.settle()
    return person


def _intent(at, crossing, person):
    table, on_page = at.table, crossing.front == "page"
    match crossing.action:
        case "join" if crossing.home == "link" and not on_page:
            return intents.Accept(at.id, table.invitation)
        case "move":
            move = game_named(table.game).legal_moves(table.state, awaited(table) or 0)[:1]
            return intents.Play(
                at.id, stamp_of(table).page, table.moves, written(move[0]) if move else 0
            )
        case "leave" | "stop" if not on_page and not (at.inline and crossing.is_in_the_chat):
            return intents.Confirmation(person.id, crossing.action, True, at.id)
    return {
        "join": intents.Join(at.id),
        "rules": intents.ShowActions(at.id),
        "leave": intents.Leave(at.id),
        "stop": intents.Stop(at.id),
        "undo": intents.Undo(at.id, "leave"),
        "rematch": intents.Rematch(at.id),
        "review": intents.Review(at.id),
    }[crossing.action]
