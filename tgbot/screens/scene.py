"""A table as one message shows it: its people's names, and buttons that carry its moment."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import msgspec

from tgbot.caches import short_lived

# Names that it no longer uses were released with this module, and stay.
from tgbot.i18n.direction import tidy_name  # noqa: F401
from tgbot.i18n.lookalikes import looks_of  # noqa: F401
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import ANY_SEAT, Play, button_data
from tgbot.screens.names import COMPUTER as COMPUTER
from tgbot.screens.names import Named, computer_named, labels, told_apart, whole_name
from tgbot.screens.screen import Button, Rows, Style, Voice, bold
from tgbot.tables.ids import UserId
from tgbot.tables.model import Presence, Seat, Stamp
from tgbot.tables.view import TableView

_THINKING = later("{name} is thinking…")
_TABLES_REMEMBERED = 16384

_Labels = tuple[str, ...]


class MoveFace(NamedTuple):
    """What a move's button is at any table and moment, so that it can be made once and kept."""

    label: str
    written: str
    style: Style | None

    @classmethod
    def of(cls, words: Words, label: str, move: object, style: Style | None = None) -> Self:
        return cls(words.label(label), msgspec.json.encode(move).decode(), style)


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
        # The message has been turned to its further buttons.
        self.shows_options = False
        # The reader's app would word a countdown in the language of this message.
        self.counts_down = True
        # The page was opened before an upgrade. It lacks the newer controls, and gets the chat's.
        self.is_on_older_page = False
        # In a rematch's lobby that everyone sees: the game before.
        self.earlier: Scene | None = None
        # Whether what has been drawn so far has buttons to move by.
        self.has_moves = False
        seats = tuple([(seat.user, seat.name, seat.presence) for seat in table.seats])
        # `names` is plain text, each unlike the others. `marked_names` is what `name` gives.
        self.sitters, self._bystanders, self.names, self.marked_names = _cast(self.words, seats)

    @property
    def everyone(self) -> tuple[Named, ...]:
        """The sitters first."""
        return self.sitters + self._bystanders

    def follow(self, earlier: "Scene") -> None:
        """In a rematch's lobby, those who have yet to sit down keep their namesakes' signs on."""
        seated = {each.id for each in self.sitters} | {None}
        self.earlier = earlier
        self._bystanders = tuple(each for each in earlier.everyone if each.id not in seated)
        playing = [seat.playing for seat in self.table.seats]
        self.names, self.marked_names = _names(self.words, self.everyone, playing)

    def name(self, seat: int) -> str:
        """Short enough for a line that holds more than a name, and the same on every screen."""
        return self.marked_names[seat]

    short_name = name

    def person(self, user: UserId, name: str = "", *, calls: bool = False) -> str:
        """Their own label, though a computer may play their seat, or they may have none."""
        everyone = [*self.everyone]
        if all(each.id != user for each in everyone):
            everyone.append(Named(user, name))
        own = dict(zip((each.id for each in everyone), labels(self.words, everyone), strict=True))
        return self.words.name(own[user], user if calls else None)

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

    @property
    def moment(self) -> str:
        """The data of any move's button, up to the move itself."""
        return self.move_data(None).rpartition("null")[0]

    def move_button(
        self, label: str, move: object, style: Style | None = None, seat: int = ANY_SEAT
    ) -> Button:
        self.has_moves = True
        intent = Play(self.table.id, self.stamp.page, self.stamp.moves, move, seat)
        return self.voice.button(label, intent, style)

    def move_buttons(self, rows: Iterable[Iterable[MoveFace]]) -> Rows:
        moment = self.moment
        return [
            [Button(label, moment + written, style=style) for label, written, style in row]
            for row in rows
        ]


def _sitter(words: Words, number: int, seat: Seat) -> Named:
    """Whoever has left is no part of the game: the seat, and any win, is a computer's."""
    if seat.user is None or seat.presence is Presence.LEFT:
        return computer_named(words, number)
    return Named(seat.user, seat.name)


@short_lived(_TABLES_REMEMBERED)
def _cast(
    words: Words, who: tuple[tuple[UserId | None, str, Presence], ...]
) -> tuple[tuple[Named, ...], tuple[Named, ...], _Labels, _Labels]:
    """The sitters, the bystanders, and the seats' names."""
    seats = [Seat(user, name, presence=presence) for user, name, presence in who]
    sitters = tuple(_sitter(words, *each) for each in enumerate(seats))
    # Those who have left still count, so that a namesake's label does not change in mid-game.
    gone = tuple(Named(seat.user, seat.name) for seat in seats if seat.presence is Presence.LEFT)
    return sitters, gone, *_names(words, sitters + gone, [seat.playing for seat in seats])


def _names(
    words: Words, everyone: tuple[Named, ...], playing: Sequence[bool]
) -> tuple[_Labels, _Labels]:
    """Each seat's name as plain text, and as markup."""
    names = labels(words, everyone)[: len(playing)]
    return names, tuple(
        words.name(name) if is_person else f"{COMPUTER}\u00a0{words.name(name)}"
        for name, is_person in zip(names, playing, strict=True)
    )


def short_names(words: Words, names: Sequence[str | None]) -> tuple[str, ...]:
    """For a game's own screens: labels for people known only by name. None is a computer."""
    return labels(words, _by_position(words, names))


def distinct_names(words: Words, names: Sequence[str | None]) -> tuple[str, ...]:
    """The same, uncut."""
    people = _by_position(words, names)
    return told_apart([Named(each.id, whole_name(words, each.name)) for each in people])


def _by_position(words: Words, names: Sequence[str | None]) -> list[Named]:
    return [
        computer_named(words, at) if name is None else Named(at, name)
        for at, name in enumerate(names)
    ]
