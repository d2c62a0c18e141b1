"""A table as one message shows it: its people's names, and buttons that carry its moment."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import Words, later
from tgbot.screens.intents import ANY_SEAT, Play
from tgbot.screens.screen import Button, Style, Voice, bold
from tgbot.tables.model import Stamp
from tgbot.tables.view import TableView

COMPUTER = "🤖"

_THINKING = later("{name} is thinking…")
_SHORT_NAME = 12
_TABLES_REMEMBERED = 16384


class Scene:
    def __init__(self, table: TableView, voice: Voice, stamp: Stamp | None = None) -> None:
        self.table = table
        self.voice = voice
        self.words = voice.words
        self.stamp = stamp or table.stamp
        # Whether the reader's hand stands under the board, in the same message.
        self.with_hand = table.place.private
        sitters = [(None if seat.user is None else seat.name, seat.playing) for seat in table.seats]
        # `names` is plain text, each unlike the others.
        self.names, self._full, self._short = _names(self.words, tuple(sitters))

    def name(self, seat: int) -> str:
        return self._full[seat]

    def short_name(self, seat: int) -> str:
        """For a line that holds more than a name, and must still fit a phone."""
        return self._short[seat]

    def mention(self, seat: int) -> str:
        sitter = self.table.seats[seat]
        if not sitter.playing:
            return self.name(seat)
        return self.words.name(self.names[seat], sitter.user)

    def prompt(self, seat: int, request: str, **values: str | int) -> str:
        """Whose move it is. A person is asked with `request`, which has a place for {name}."""
        asked = request if self.table.seats[seat].playing else _THINKING
        return self.words.pointed(self.words.say(asked, name=bold(self.mention(seat)), **values))

    def listing(self, seats: Iterable[int]) -> str:
        return self.words.listing([self.name(seat) for seat in seats])

    def move_button(
        self, label: str, move: object, style: Style | None = None, seat: int = ANY_SEAT
    ) -> Button:
        intent = Play(self.table.id, self.stamp.page, self.stamp.moves, move, seat)
        return self.voice.button(label, intent, style)


@lru_cache(maxsize=_TABLES_REMEMBERED)
def _names(
    words: Words, sitters: tuple[tuple[str | None, bool], ...]
) -> tuple[tuple[str, ...], ...]:
    """Each seat's name as plain text, as markup, and as short markup."""

    def signed(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            words.name(name) if playing else f"{COMPUTER}\u00a0{words.name(name)}"
            for name, (_, playing) in zip(names, sitters, strict=True)
        )

    names = distinct_names(words, [name for name, _ in sitters])
    return names, signed(names), signed(short_names(words, names))


def short_names(words: Words, names: Sequence[str]) -> tuple[str, ...]:
    """A long name gives way to its first word, unless another name starts the same."""
    firsts = [name.split()[0] for name in names]
    chosen = (
        first if len(name) > _SHORT_NAME and first.isalpha() and firsts.count(first) == 1 else name
        for name, first in zip(names, firsts, strict=True)
    )
    return distinct_names(words, [tidy_name(name, _SHORT_NAME) for name in chosen])


def distinct_names(words: Words, names: Sequence[str | None]) -> tuple[str, ...]:
    """None is a computer. A blank name is filled in, and namesakes are numbered."""
    computers = count(1)
    shown: list[str] = []
    for name in names:
        if name is None:
            # Translators: a computer player's name; keep it short.
            name = words.say("Computer {number}", number=next(computers))
        # Translators: stands for someone whose name is blank.
        wanted = unique = name.replace(COMPUTER, "").strip() or words.say("Player")
        copies = count(2)
        while unique.casefold() in map(str.casefold, shown):
            unique = f"{wanted} {words.number(next(copies))}"
        shown.append(unique)
    return tuple(shown)
