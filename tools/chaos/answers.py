"""What a player learns of a move from the words of its answer."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from tgbot.games.interface import Fault, Refusal
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.reception.outcomes import Denial
from tgbot.screens import notices
from tgbot.screens.games import SCREENS
from tgbot.screens.games.society.holding import NOT_NOW
from tgbot.screens.screen import plain
from tgbot.tables.faults import TableFault
from tgbot.tables.model import Stamp

_PLURAL_FORMS = (1, 2, 5)


class Verdict(IntEnum):
    """In the order of how likely the move is to have been stored."""

    ACCEPTED = 0
    UNANSWERED = 1
    NOT_YET_KNOWN = 2
    TRY_AGAIN = 3
    REFUSED = 4


@dataclass(eq=False)
class Attempt:
    """A move that a person pressed or typed, on a message that showed the game at `seen`."""

    table: str
    user: int
    seen: Stamp
    move: object
    verdict: Verdict
    typed: bool = False
    # The bot has taken it from Telegram, and in this game a refusal would not show in the group.
    acknowledged: bool = False


def verdict_of(answer: str) -> Verdict:
    """Unknown words count as acceptance, so that a new refusal fails the audit loudly."""
    return _refusals().get(_letters(answer), Verdict.ACCEPTED)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


@cache
def _refusals() -> dict[str, Verdict]:
    known: dict[str, Verdict] = {}
    for words in map(words_in, LANGUAGES):
        for game, screens in SCREENS.items():
            refusals = [
                notices.explain(words, Refusal(reason, (number, number)), game)
                for reason in (*Fault, *TableFault, Denial.CATCHING_UP, *screens.EXPLANATIONS)
                for number in _PLURAL_FORMS
            ]
            refusals += map(words.say, NOT_NOW)
            known |= {_letters(plain(text)): Verdict.REFUSED for text in refusals}
        for notice in (
            notices.TOO_FAST,
            notices.SECOND_TAP,
            notices.TABLE_SET_ASIDE,
        ):
            known[_letters(words.say(notice))] = Verdict.TRY_AGAIN
        for notice in (notices.NOT_CONFIRMED, notices.GAME_IS_OVER):
            known[_letters(words.say(notice))] = Verdict.NOT_YET_KNOWN
    return known
