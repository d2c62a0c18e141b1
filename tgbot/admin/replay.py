"""`tgbot replay`: a game that has ended, move by move, in the words that its players saw."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import msgspec

from tgbot.admin.access import CannotDo, Console
from tgbot.admin.looking import describe_seat
from tgbot.games import game_named
from tgbot.i18n.language import SOURCE_LANGUAGE
from tgbot.i18n.words import words_in
from tgbot.screens.announcements import ending
from tgbot.screens.drawing import scene_of_ended
from tgbot.screens.games import screens_for
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Voice, plain
from tgbot.tables import log
from tgbot.tables.events import Moved, PageClosed
from tgbot.tables.ids import SeatId, TableId
from tgbot.tables.model import AnyTable
from tgbot.tables.progress import Decision
from tgbot.tables.undoing import undoable_until
from tgbot.tables.view import hand_in, hand_of


async def replay(console: Console, table_id: TableId) -> None:
    history = await console.store.logs.read(table_id)
    if history is None:
        raise CannotDo("No game with this id has a log. Logs are kept for 30 days.")
    try:
        decisions = list(log.replay(history))
    except (log.LogDoesNotReplay, KeyError) as error:
        raise CannotDo(f"This release cannot replay the log: {error}") from None
    last = decisions[-1].table
    may_go_on = not last.ending or console.store.clock() < undoable_until(last)
    if may_go_on and await console.store.tables.index_entry(table_id):
        raise CannotDo(
            "This game is still being played, or can be resumed, and its log would show the hands."
        )
    print(*_lines(decisions), sep="\n")


def _lines(decisions: list[Decision]) -> Iterator[str]:
    dealt, last = decisions[0].table, decisions[-1].table
    game, screens = game_named(dealt.game), screens_for(dealt.game)
    rules = [rule for rule in dealt.options.rules if rule in screens.HOUSE_RULES]
    yield f"{dealt.game}, house rules: {', '.join(rules) or 'none'}"
    words, names = words_in(SOURCE_LANGUAGE), [_tidy(name) for name in _scene(dealt).names]
    for seat in map(SeatId, range(len(dealt.seats))):
        yield f"{names[seat]}: seat {seat}, {describe_seat(dealt, seat)}"
        yield from _indented([screens.glance(words, hand_of(dealt, seat))])
    for table, events in decisions:
        for event in events:
            if isinstance(event, Moved):
                yield f"{game.page(event.before):>3}  {names[event.seat]}: {_in_words(event.move)}"
                if event.move is not None:
                    hands = (
                        hand_in(game.name, each, event.seat) for each in (event.before, event.after)
                    )
                    answer, _ = screens.acknowledge(words, event.move, *hands)
                    yield from _indented([f"told: {answer}"])
            elif isinstance(event, PageClosed):
                scene = _scene(table)
                yield from _indented(screens.summary(scene, scene.table.play, event.event))
    yield last.ending or "closed"
    if last.ending:
        yield from _indented(ending(_scene(last)))


def _scene(table: AnyTable) -> Scene:
    voice = Voice(words_in(SOURCE_LANGUAGE), "", in_group=True)
    return scene_of_ended(table, voice)


def _in_words(move: object) -> str:
    """Its name and its values, as in "take cards 3 + 5" for `TakeCards((3, 5))`."""
    if not isinstance(move, msgspec.Struct):
        return "out of time"
    words = re.findall("[A-Z][^A-Z]*", type(move).__name__)
    for name, value in msgspec.structs.asdict(move).items():
        if isinstance(value, bool):
            words += [name] * value
        else:
            words.append(" + ".join(map(str, value)) if isinstance(value, tuple) else str(value))
    return " ".join(words).lower()


def _indented(markup: Iterable[str | None]) -> Iterator[str]:
    lines = plain("\n".join(filter(None, markup))).split("\n")
    return (f"       {line}" for line in map(_tidy, lines) if line)


def _tidy(text: str) -> str:
    """Without controls and direction marks, with which a name could disturb the terminal."""
    return "".join(each for each in text if unicodedata.category(each) not in ("Cc", "Cf"))
