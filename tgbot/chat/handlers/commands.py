"""Commands, each the second way to something that a button does."""

from dataclasses import dataclass

from tgbot.chat.handlers import at_table, in_chat, membership, outcomes, typed_moves
from tgbot.chat.handlers.request import Reply, Request, Sender, done, refused
from tgbot.games import GAMES
from tgbot.games.interface import Level
from tgbot.hosting.aside import TableSetAside
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.reading import LONGEST_TYPED, fold, read_language
from tgbot.i18n.words import words_in
from tgbot.screens import intents, menus, notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.lobby import computer_buttons, join_button
from tgbot.screens.titles import LEVELS
from tgbot.tables.ids import NOBODY, TableId, UserId

_MENUS: dict[str, intents.Menu] = {
    "help": "help",
    "play": "games",
    "rules": "rules",
    "settings": "settings",
    "top": "top",
    "me": "me",
    "privacy": "privacy",
}
_AT_TABLE: dict[str, type[intents.AtTable]] = {
    "join": intents.Join,
    "leave": intents.Leave,
    "begin": intents.Begin,
    "hand": intents.SendHand,
    "board": intents.PostBoard,
    "stop": intents.Stop,
}
_PERSONAL = frozenset(("join", "leave", "begin", "computer", "hand", "notify", "me"))


def _is_personal(name: str) -> bool:
    """It acts for a person, so a chat's shared identity cannot send it."""
    return name in _PERSONAL or name in GAMES or bool(games_with_command(name))


def is_known(name: str) -> bool:
    return name in (*_MENUS, *_AT_TABLE, "start", "lang") or _is_personal(name)


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    argument: str
    date: int
    # What it replies to: a message of the bot's, or a person.
    reply_to: int
    replied_person: UserId


async def handle(request: Request, command: Command) -> Reply:
    name, argument = command.name, command.argument
    unseating = name == "leave" and command.replied_person not in (NOBODY, request.user)
    if _is_personal(name) and request.sender is not Sender.PERSON and not unseating:
        return await _use_the_button(request)
    if name in _MENUS:
        return await in_chat.handle(
            request, intents.Show(_MENUS[name], fold(argument[:LONGEST_TYPED]))
        )
    if name in GAMES:
        return await in_chat.handle(request, intents.Open(name))
    if games_with_command(name):
        typed = typed_moves.Typed(name, argument, command.date, command.reply_to)
        return await typed_moves.handle(request, typed)
    match name:
        case "start":
            return await _start(request, argument)
        case "lang":
            return await _language(request, argument)
        case "notify":
            return await in_chat.handle(request, intents.Notify())
    tables = request.front.store.tables
    if name == "hand" and request.place.private:
        return await _all_hands(request)
    table_id = await tables.at(request.place)
    if table_id is None:
        elsewhere = request.place.private and await tables.of_person(request.user)
        return refused(notices.SEND_IN_GROUP) if elsewhere else outcomes.no_table()
    if unseating:
        return await at_table.unseat(request, table_id, command.replied_person)
    if name == "computer":
        return await _computer(request, table_id, argument)
    return await at_table.handle(request, _AT_TABLE[name](table_id))


async def _use_the_button(request: Request) -> Reply:
    table_id = await request.front.store.tables.at(request.place)
    reply = outcomes.no_table()
    reply.text = lambda words: words.say(notices.USE_THE_BUTTON)
    if table_id:
        reply.buttons = lambda voice: [[join_button(voice, table_id)]]
    return reply


async def _start(request: Request, payload: str) -> Reply:
    if not request.place.private:
        if payload:
            # Telegram sends this by itself when the bot is added through a link.
            await membership.greet(request)
            return Reply()
        return await in_chat.handle(request, intents.Show("help"))
    front = request.front
    seated = await membership.welcome(front, request.user)
    in_groups = [table for table in seated if not table.solo]
    if any(table.state is not None for table in in_groups):
        return Reply()
    if in_groups:
        return done(notices.HAND_WILL_COME, spoken=True)
    return await in_chat.handle(request, intents.Show("help"))


async def _all_hands(request: Request) -> Reply:
    table_ids = await request.front.store.tables.of_person(request.user)
    replies = []
    for table_id in table_ids:
        try:
            replies.append(await at_table.handle(request, intents.SendHand(table_id)))
        except TableSetAside:
            replies.append(refused(notices.TABLE_SET_ASIDE))
    return min(replies, key=lambda reply: reply.refused, default=outcomes.no_table())


async def _language(request: Request, argument: str) -> Reply:
    if not fold(argument[:LONGEST_TYPED]):
        return await in_chat.handle(request, intents.Show("languages"))
    if code := read_language(argument):
        return await in_chat.handle(request, intents.SetLanguage(code))
    reply = refused(notices.UNKNOWN_LANGUAGE)
    reply.buttons = lambda voice: menus.languages(voice).buttons
    return reply


async def _computer(request: Request, table_id: TableId, argument: str) -> Reply:
    """A level may be named in any language."""
    names = {
        fold(words_in(code).say(name)): level
        for code in LANGUAGES
        for level, name in LEVELS.items()
    }
    if level := (names | {"": Level.MEDIUM}).get(fold(argument[:LONGEST_TYPED])):
        return await at_table.handle(request, intents.AddComputer(table_id, level))
    reply = refused(notices.UNKNOWN_LEVEL)
    reply.buttons = lambda voice: computer_buttons(voice, table_id)
    return reply
