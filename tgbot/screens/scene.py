"""A table as one message shows it: its people's names, and buttons that carry its moment."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from tgbot.i18n.words import Words
from tgbot.screens.intents import ANY_SEAT, Play
from tgbot.screens.screen import Button, Style, Voice
from tgbot.store.records import Seat, Stamp
from tgbot.tables.view import TableView

COMPUTER = "🤖"


class Scene:
    def __init__(self, table: TableView, voice: Voice, stamp: Stamp | None = None) -> None:
        self.table = table
        self.voice = voice
        self.words = voice.words
        self.stamp = stamp or table.stamp
        people = tuple(None if seat.user is None else seat.name for seat in table.seats)
        # Plain text, each unlike the others.
        self.names = distinct_names(self.words, people)

    def name(self, seat: int) -> str:
        return self._signed(self.table.seats[seat], self.words.name(self.names[seat]))

    def mention(self, seat: int) -> str:
        sitter = self.table.seats[seat]
        if not sitter.playing:
            return self.name(seat)
        return self.words.name(self.names[seat], sitter.user)

    def listing(self, seats: Iterable[int]) -> str:
        return self.words.listing([self.name(seat) for seat in seats])

    def move_button(
        self, label: str, move: object, style: Style | None = None, seat: int = ANY_SEAT
    ) -> Button:
        intent = Play(self.table.id, self.stamp.page, self.stamp.moves, move, seat)
        return self.voice.button(label, intent, style)

    @staticmethod
    def _signed(seat: Seat, name: str) -> str:
        return name if seat.playing else COMPUTER + name


@lru_cache(maxsize=4096)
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
