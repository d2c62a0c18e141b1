"""A contest's pupils as a register lists them."""

from msgspec.structs import replace

from tgbot.i18n._alphabets import alphabetically
from tgbot.i18n.words import Words
from tgbot.screens.names import Named, told_apart, whole_name
from tgbot.tables.competitions.model import Competition, Entrant


def roster(words: Words, contest: Competition) -> list[Entrant]:
    """In alphabetical order, each under a name that is whole and like no other's."""
    pupils = contest.entrants
    names = told_apart([Named(each.user, whole_name(words, each.name)) for each in pupils])
    named = (replace(each, name=name) for each, name in zip(pupils, names, strict=True))
    return sorted(named, key=lambda each: alphabetically(each.name))
