"""Commands, each the second way to something that a button does."""

from tgbot.chat.handlers import (
    addressing,
    at_table,
    by_link,
    contests,
    in_chat,
    lessons,
    membership,
    outcomes,
    reviews,
    typed_moves,
)
from tgbot.chat.handlers.reading import Replied, Said
from tgbot.chat.handlers.request import Reply, Request, Sender, done, refused
from tgbot.games import GAMES, LESSON
from tgbot.games.interface import Level
from tgbot.hosting.aside import TableSetAside
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.loose_reading import find_language
from tgbot.i18n.reading import LONGEST_TYPED, fold
from tgbot.i18n.words import words_in
from tgbot.screens import intents, invitations, menus, notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.contests import PAYLOAD_SIGN as CONTEST_SIGN
from tgbot.screens.lobby import computer_buttons, join_button
from tgbot.screens.reviews import PAYLOAD as REVIEW
from tgbot.screens.scene import Scene
from tgbot.screens.titles import LEVELS, find_game
from tgbot.tables.ids import TableId
from tgbot.tables.view import view_of

_MENUS: dict[str, intents.Menu] = {
    "help": "help",
    "play": "games",
    "invite": "invite",
    "daily": "daily",
    "rules": "rules",
    "settings": "settings",
    "top": "top",
    "me": "me",
    "privacy": "privacy",
    "status": "status",
}
_AT_TABLE: dict[str, type[intents.AtTable]] = {
    "join": intents.Join,
    "leave": intents.Leave,
    "begin": intents.Begin,
    "hand": intents.SendHand,
    "board": intents.PostBoard,
    "stop": intents.Stop,
}
_OWN_PAYLOADS = ("", "hand", "notify", "play")
_PERSONAL = frozenset(
    ("join", "leave", "begin", "computer", "hand", "notify", "me", "review", "history")
)


def _is_personal(name: str) -> bool:
    """It acts for a person, so a chat's shared identity cannot send it."""
    return name in _PERSONAL or name in GAMES or bool(games_with_command(name))


def is_known(name: str) -> bool:
    return name in (*_MENUS, *_AT_TABLE, "start", "lang", "contest", LESSON.name) or _is_personal(
        name
    )


async def handle(request: Request, name: str, said: Said) -> Reply:
    argument, replied = said.text[:LONGEST_TYPED], said.replied
    unseating = name == "leave" and not request.place.private and _is_anothers(request, replied)
    if _is_personal(name) and request.sender is not Sender.PERSON and not unseating:
        return Reply() if said.in_passing else await _use_the_button(request)
    if games_with_command(name):
        return await typed_moves.handle(request, said)
    if said.in_passing:
        return refused(notices.COMMAND_FIRST)
    if name in ("play", "rules", "invite") and fold(argument):
        return await _for_a_game(request, name, argument)
    if name == "top" and fold(argument):
        # The one choice there is, however it is spelt. The answer has a button for the other.
        return await in_chat.handle(request, intents.Show("week"))
    if name in _MENUS:
        return await in_chat.handle(request, intents.Show(_MENUS[name]))
    if name in GAMES:
        return await in_chat.handle(request, intents.Open(name))
    match name:
        case "start":
            return await _start(request, argument)
        case "lang":
            return await _language(request, argument)
        case "contest":
            return await contests.open_contest(request, argument)
        case LESSON.name:
            return await lessons.practice(request)
        case "stop" if contest := await contests.meant_by_stop(
            request, replied.message if replied else 0
        ):
            return await contests.end(request, contest)
        case "review":
            return await reviews.review(request)
        case "history":
            return await reviews.history(request, intents.History())
        case "notify":
            return await in_chat.handle(request, intents.Notify())
    tables = request.front.store.tables
    if name == "hand" and request.place.private:
        return await _all_hands(request)
    if name == "board" and request.place.private:
        return await _all_tables(request)
    if request.place.private:
        table_id = await addressing.table_commanded(request, said, name in ("begin", "computer"))
    else:
        table_id = await tables.at(request.place) or outcomes.no_table()
    if isinstance(table_id, Reply):
        return table_id
    if unseating and replied:
        return await at_table.unseat(request, table_id, replied.person)
    if name == "computer":
        return await _computer(request, table_id, argument)
    return await at_table.handle(request, _AT_TABLE[name](table_id))


def _is_anothers(request: Request, replied: Replied | None) -> bool:
    return replied is not None and not replied.by_bot and replied.person != request.user


async def _for_a_game(request: Request, name: str, argument: str) -> Reply:
    game = find_game(argument)
    if game is None:
        reply = refused(notices.UNKNOWN_GAME)
        reply.buttons = lambda voice: (
            invitations.choice(voice).buttons
            if name == "invite"
            else menus.game_buttons(voice, rules=name == "rules")
        )
        return reply
    if name == "invite":
        return await in_chat.handle(request, intents.Invite(game))
    if name == "rules":
        return await in_chat.handle(request, intents.Show("rules", game))
    return await handle(request, game, Said(game, "", 0, None))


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
    if payload not in _OWN_PAYLOADS:
        await membership.welcome(front, request.user, request.place, only_if_lost=True)
        return await _follow(request, payload)
    seated = await membership.welcome(front, request.user, request.place)
    if payload == "notify":
        return done(notices.CAN_WRITE_NOW, spoken=True)
    in_groups = [table for table in seated if not table.solo and not table.host]
    if any(table.state is not None for table in in_groups):
        return Reply()
    if in_groups:
        return done(notices.HAND_WILL_COME, spoken=True)
    return await in_chat.handle(request, intents.Show("help"))


async def _follow(request: Request, payload: str) -> Reply:
    if payload == "report":
        # A letter that waited for Start is on its way now.
        waiting = await request.front.store.mail.waiting(request.place.chat)
        return Reply() if waiting else await in_chat.handle(request, intents.Show("help"))
    if payload == "status":
        return await in_chat.handle(request, intents.Show("status"))
    if payload == "daily":
        return await lessons.daily(request)
    if payload == "practice":
        return await lessons.practice(request)
    if payload == "history":
        return await reviews.history(request, intents.History())
    if payload.startswith(REVIEW):
        return await reviews.review(request, TableId(payload.removeprefix(REVIEW)))
    if payload.startswith(CONTEST_SIGN):
        return await contests.take_part(request, payload)
    return await by_link.follow_link(request, payload)


async def _all_hands(request: Request) -> Reply:
    table_ids = await request.front.store.tables.of_person(request.user)
    replies = []
    for table_id in table_ids:
        try:
            replies.append(await at_table.handle(request, intents.SendHand(table_id)))
        except TableSetAside:
            replies.append(refused(notices.TABLE_SET_ASIDE))
    return min(replies, key=lambda reply: reply.refused, default=outcomes.no_table())


async def _all_tables(request: Request) -> Reply:
    """A table that is played here, and is the only one, is simply shown."""
    front, user = request.front, request.user
    table_ids = await front.store.tables.of_person(user)
    found = await front.tables.load_all(table_ids, user)
    if not found:
        return refused(notices.TABLE_SET_ASIDE) if table_ids else outcomes.no_table()
    if len(found) == 1 and addressing.is_played_here(found[0]):
        return await at_table.handle(request, intents.PostBoard(found[0].table.id))
    voice = await request.voice()
    scenes = [Scene(view_of(each.record), voice) for each in found]
    for scene, loaded in zip(scenes, found, strict=True):
        scene.reader = loaded.table.seat_of(user)
    await request.show("tables", invitations.tables(voice, scenes))
    return Reply()


async def _language(request: Request, argument: str) -> Reply:
    if not fold(argument):
        return await in_chat.handle(request, intents.Show("languages"))
    if code := find_language(argument):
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
    if level := (names | {"": Level.MEDIUM}).get(fold(argument)):
        return await at_table.handle(request, intents.AddComputer(table_id, level))
    reply = refused(notices.UNKNOWN_LEVEL)
    reply.buttons = lambda voice: computer_buttons(voice, table_id)
    return reply
