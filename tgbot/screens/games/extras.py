"""What a game's screens may declare as `EXTRAS`, beyond `GameScreens`. Each has a default."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tgbot.i18n.reading import is_pass, looks_numeric
from tgbot.i18n.words import Words
from tgbot.screens.felt import Beat, Felt
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Lines, Panel, Rows
from tgbot.tables.model import OfGame


def _number_or_pass(text: str) -> bool:
    return looks_numeric(text) or is_pass(text)


@dataclass(frozen=True)
class Extras:
    """Text is marked with `later`, and translated where it is shown."""

    # What Telegram's menu says of the command that opens the game.
    menu: str | None = None
    # The commands that type a move, `COMMAND` among them, each with what the menu says of it.
    commands: Mapping[str, str] = field(default_factory=dict)
    # The move that a command's name and argument mean, given the hand. `read` gets the rest.
    read_command: Callable[[str, str, OfGame], object] | None = None
    # Whether text with no command is an attempt to move, rather than talk.
    is_attempt: Callable[[str], bool] = _number_or_pass
    # Why a seat cannot move, from its view and number, where "not your turn" would mislead.
    why_not_now: Callable[[OfGame, int], str | None] = lambda view, seat: None
    # Whether even the fact that a typed move was refused could betray a hand. The group is then
    # told nothing, and the reason stands in the hand.
    secret_answers: bool = False
    # Said in the settings, under the time for a move.
    clock_note: str | None = None
    # The rules in a pop-up's 200 characters. Without it, `PITCH`.
    brief: str | None = None
    # What heads the board, from the spectator's view. Without it, the last page's `summary`.
    recap: Callable[[Scene, OfGame], Lines] | None = None
    # Whether the hand of someone who plays in private needs the board above it.
    hand_needs_board: bool = False
    # What to tell a group in which this move was typed, whether or not it is accepted.
    warning_in_group: Callable[[OfGame], str | None] = lambda move: None
    # Whether the answer to this move, typed in a group, is for its maker alone.
    is_private: Callable[[OfGame], bool] = lambda move: False
    # The house rules that the lobby advises.
    recommended: tuple[str, ...] = ()
    # The buttons under a result, in place of a rematch.
    after_the_end: Callable[[Scene, OfGame], Rows] | None = None
    # What the game's `review` has found, in words; and each seat's money after each page.
    review: Callable[[Scene, OfGame], Lines] | None = None
    money: Callable[[OfGame], list[list[int]]] | None = None
    # Whether its computers play in the styles that their names suggest.
    has_styles: bool = False
    # The live page, from the spectator's view and the reader's hand, if any. Without it, the page
    # shows the board's own text and buttons.
    felt: Callable[[Scene, OfGame, OfGame], Felt] | None = None
    # Whether a move is a pass, which says nothing of the page that it was meant for.
    passes: Callable[[OfGame], bool] = lambda move: False
    # For 👁, from a seat's whole view and its number. Without it, `glance`.
    peek: Callable[[Words, OfGame, int], str] | None = None
    # What a player of it may need under ☰.
    menu_buttons: Callable[[Scene], list[Button]] = lambda scene: []
    # House rules that the lobby advises only from so many seats on.
    recommended_from: Mapping[str, int] = field(default_factory=dict)
    # Whether Telegram's menu lists `commands`. /help always does.
    commands_in_menu: bool = True
    # For a game with a `guide`: what the learner is told under their hand, given the hand's leaf,
    # with any buttons that replace its own; and what they are told under the result.
    guidance: Callable[[Scene, int], Panel] | None = None
    parting_words: Callable[[Scene], Lines] = lambda scene: []
    # What is said, and offered in place of a new game, when it is stopped in the middle.
    when_stopped: Callable[[Scene, OfGame], Panel] | None = None
    # How far a table has got, from its page and its house rules. Without it, "round 3".
    how_far: Callable[[Words, int, Collection[str]], str] | None = None
    # What decided the game for a seat, from what its `review` has found. The review begins with it.
    verdict: Callable[[Scene, OfGame, int], str] | None = None
    # For the live page: what has happened since an earlier view, or with None since the deal.
    beats: Callable[[Scene, OfGame], Iterable[Beat]] = lambda scene, before: ()
    # The same for a review, from what it has found and the events that closed the game's pages:
    # the table at the start, and then after each page.
    review_steps: Callable[[Scene, OfGame, Sequence[OfGame]], Iterable[Felt]] | None = None
