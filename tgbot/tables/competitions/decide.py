"""The one way in which a competition changes."""

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.tables.commands import Actor
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions import contest
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import rules as night
from tgbot.tables.places import ChatPlace


def decide(
    competition: Competition, actor: Actor, command: c.Command, now: float, skew: float = 0
) -> Competition | Refusal:
    """`skew` is how far `now` is ahead of the calendar's clock.

    What has happened takes no right, and is never refused.
    """
    match command:
        case c.Translate(language):
            return replace(competition, language=language)
        case c.Retitle(title):
            return replace(competition, title=title)
        case c.Relocate(old_chat, new_chat):
            moved = replace(competition, place=ChatPlace(new_chat), former_chat=old_chat)
            return moved if competition.place.chat == old_chat else competition
    if not isinstance(command, c.FromPeople):
        follow = night.follow if competition.is_night else contest.follow
        return follow(competition, actor.user, command, now)
    if competition.is_night:
        return night.ask(competition, actor, command, now, now - skew)
    return contest.ask(competition, actor, command, now)
