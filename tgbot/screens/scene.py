"""A table as one message shows it: its people's names, and buttons that carry its moment."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from tgbot.i18n.direction import tidy_name
from tgbot.i18n.lookalikes import looks_of
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import ANY_SEAT, Play, button_data
from tgbot.screens.screen import Button, Style, Voice, bold
from tgbot.tables.model import Presence, Seat, Stamp
from tgbot.tables.view import TableView

COMPUTER = "🤖"

_THINKING = later("{name} is thinking…")
_COMPUTER_NAMES = (
    # Translators: computer players. In turn, an animal that your folk tales know as bold, one
    # that is thrifty, and one that is sly.
    later("Lion"),
    later("Squirrel"),
    later("Fox"),
    later("Tiger"),
    later("Ant"),
    later("Raven"),
    later("Eagle"),
    later("Beaver"),
)
_SHORT_NAME = 14
_TABLES_REMEMBERED = 16384


class Scene:
    def __init__(self, table: TableView, voice: Voice, stamp: Stamp | None = None) -> None:
        self.table = table
        self.voice = voice
        self.words = voice.words
        self.stamp = stamp or table.stamp
        # Whether the reader's hand stands under the board, in the same message.
        self.with_hand = table.place.private
        # The reader's seat, where one person alone reads this.
        self.reader: int | None = None
        # The reader is a newcomer, who has not chosen a language.
        self.offers_languages = False
        # In a rematch's lobby that has taken the place of the last result: that game.
        self.earlier: Scene | None = None
        # Whether what has been drawn so far has buttons to move by.
        self.has_moves = False
        sitters = [(_own_name(seat), seat.playing) for seat in table.seats]
        # `names` is plain text, each unlike the others.
        self.names, self._marked = _names(self.words, tuple(sitters))

    def name(self, seat: int) -> str:
        """Short enough for a line that holds more than a name, and the same on every screen."""
        return self._marked[seat]

    short_name = name

    def mention(self, seat: int) -> str:
        sitter = self.table.seats[seat]
        # Players who share no chat are not led to each other's profiles.
        if not sitter.playing or not self.voice.in_group:
            return self.name(seat)
        return self.words.name(self.names[seat], sitter.user)

    def prompt(self, seat: int, request: str, **values: str | int) -> str:
        """Whose move it is. A person is asked with `request`, which has a place for {name}."""
        asked = request if self.table.seats[seat].playing else _THINKING
        return self.words.pointed(self.words.say(asked, name=bold(self.mention(seat)), **values))

    @property
    def awaits_reader(self) -> bool:
        return self.table.awaited is not None and self.table.awaited == self.reader

    def listing(self, seats: Iterable[int]) -> str:
        return self.words.listing([self.name(seat) for seat in seats])

    def move_data(self, move: object) -> str:
        self.has_moves = True
        return button_data(Play(self.table.id, self.stamp.page, self.stamp.moves, move))

    def move_button(
        self, label: str, move: object, style: Style | None = None, seat: int = ANY_SEAT
    ) -> Button:
        self.has_moves = True
        intent = Play(self.table.id, self.stamp.page, self.stamp.moves, move, seat)
        return self.voice.button(label, intent, style)


def _own_name(seat: Seat) -> str | None:
    """Whoever has left is no part of the game: the seat, and any win, is a computer's."""
    return None if seat.user is None or seat.presence is Presence.LEFT else seat.name


@lru_cache(maxsize=_TABLES_REMEMBERED)
def _names(
    words: Words, sitters: tuple[tuple[str | None, bool], ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Each seat's name as plain text, and as markup."""
    names = short_names(words, [name for name, _ in sitters])
    return names, tuple(
        words.name(name) if playing else f"{COMPUTER}\u00a0{words.name(name)}"
        for name, (_, playing) in zip(names, sitters, strict=True)
    )


def short_names(words: Words, names: Sequence[str | None]) -> tuple[str, ...]:
    """A long name is cut, not reduced to its first word, which may be only a title."""
    return distinct_names(words, [name and tidy_name(name, _SHORT_NAME) for name in names])


def distinct_names(words: Words, names: Sequence[str | None]) -> tuple[str, ...]:
    """None is a computer. A blank name is filled in, and names that look alike are numbered."""
    shown: list[str] = []
    looks: set[str] = set()
    for seat, name in enumerate(names):
        if name is None:
            name = words.say(_COMPUTER_NAMES[seat % len(_COMPUTER_NAMES)])
        # Translators: stands for someone whose name is blank.
        wanted = unique = name.replace(COMPUTER, "").strip() or words.say("Player")
        copies = count(2)
        while looks & looks_of(unique):
            unique = f"{wanted} {words.number(next(copies))}"
        looks |= looks_of(unique)
        shown.append(unique)
    return tuple(shown)
