"""Commands, each the second way to something that a button does."""

from tgbot.chat.handlers import (
    at_table,
    choosing,
    confirming,
    contests,
    in_chat,
    lessons,
    nights,
    reviews,
    starting,
    typed_moves,
)
from tgbot.chat.handlers.reading import Said
from tgbot.chat.handlers.request import Request
from tgbot.games import GAMES, LESSON
from tgbot.games.interface import Level
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.loose_reading import find_language
from tgbot.i18n.reading import LONGEST_TYPED, fold
from tgbot.i18n.words import words_in
from tgbot.reception import intents
from tgbot.reception.addressing import Meant, Replied, Unclear
from tgbot.reception.callers import Sender
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.visits import Visit
from tgbot.screens import invitations, menus, notices
from tgbot.screens.commands import games_with_command
from tgbot.screens.lobby import computer_buttons, join_button
from tgbot.screens.replies import Reply, refused
from tgbot.screens.titles import LEVELS, find_game
from tgbot.tables.competitions.model import Competition
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import UserId

_MENUS: dict[str, intents.Menu] = {
    "help": "help",
    "play": "games",
    "invite": "invite",
    "daily": "daily",
    "settings": "settings",
    "top": "top",
    "me": "me",
    "privacy": "privacy",
    "status": "status",
}
_AT_TABLE: dict[str, type[intents.Join | intents.Begin | intents.SendHand | intents.PostBoard]] = {
    "join": intents.Join,
    "begin": intents.Begin,
    "hand": intents.SendHand,
    "board": intents.PostBoard,
}
_PERSONAL = frozenset(
    ("join", "leave", "begin", "computer", "hand", "notify", "me", "review", "history")
)


def _is_personal(name: str) -> bool:
    """It acts for a person, so a chat's shared identity cannot send it."""
    return name in _PERSONAL or name in GAMES or bool(games_with_command(name))


def is_known(name: str) -> bool:
    others = ("start", "lang", "rules", "stop", "contest", "night", "learn", LESSON.name)
    return name in (*_MENUS, *_AT_TABLE, *others) or _is_personal(name)


async def handle(request: Request, name: str, said: Said) -> Reply:
    caller, argument, replied = request.caller, said.text[:LONGEST_TYPED], said.replied
    unseating = name == "leave" and not caller.in_private and _is_anothers(request, replied)
    if _is_personal(name) and caller.sender is not Sender.PERSON and not unseating:
        return Reply() if said.in_passing else await _use_the_button(request, name)
    if games_with_command(name):
        return await typed_moves.handle(request, said)
    if said.in_passing:
        return refused(notices.COMMAND_FIRST)
    if name in ("play", "rules", "invite") and fold(argument):
        return await _for_a_game(request, name, argument)
    if name == "learn":
        return await lessons.learn(request, find_game(argument) or "")
    if name == "top" and fold(argument):
        # The one choice there is, however it is spelt. The answer has a button for the other.
        return await in_chat.handle(request, intents.Show("week"))
    if name in _MENUS:
        return await in_chat.handle(request, intents.Show(_MENUS[name]))
    if name in GAMES:
        return await in_chat.handle(request, intents.Open(name))
    match name:
        case "start":
            return await starting.start(request, argument)
        case "lang":
            return await _language(request, argument)
        case "rules":
            return await in_chat.rules(request, replied=replied)
        case "contest":
            return await contests.open_contest(request, argument)
        case "night":
            return await nights.open_night(request, said.text)
        case LESSON.name:
            return await lessons.practice(request)
        case "review":
            return await reviews.review(request)
        case "history":
            return await reviews.history(request, intents.History())
        case "notify":
            return await in_chat.handle(request, intents.Notify())
        case "hand" if caller.in_private:
            return await _all_hands(request, replied)
        case "board" if caller.in_private:
            return await _all_boards(request, replied)
    return await _at_a_table(request, name, said, unseating)


async def _all_boards(request: Request, replied: Replied | None) -> Reply:
    has_contests = not replied and await contests.list_own(request)
    nothing = Reply() if has_contests else request.reply_to(refuse(TableFault.NO_TABLE))
    tables = await choosing.lead_back(request, replied)
    return tables or await nights.with_no_table(request, "board") or nothing


async def _at_a_table(request: Request, name: str, said: Said, unseating: bool) -> Reply:
    level = _level_named(said.text[:LONGEST_TYPED])

    def intent_at(visit: Visit) -> intents.Intent:
        if name in ("stop", "leave"):
            act: intents.Act = "stop" if name == "stop" else "leave"
            return intents.Confirmation(
                choosing.asked_of(request), act, True, visit.table.id, was_typed=True
            )
        if name == "computer":
            return intents.AddComputer(visit.table.id, level or Level.MEDIUM)
        return _AT_TABLE[name](visit.table.id)

    meant = await _table_meant(request, name, said.replied)
    if isinstance(meant, Refused):
        instead = (
            await _with_no_table(request, name)
            if meant.reason is TableFault.NO_TABLE and not unseating
            else None
        )
        return instead or request.reply_to(meant)
    if isinstance(meant, Unclear):
        if name in ("begin", "computer"):
            meant.visits = [each for each in meant.visits if not each.table.state] or meant.visits
        return await choosing.ask_which(request, said, meant, intent_at)
    if unseating and said.replied:
        return await _put_out(request, meant, said.replied.person)
    if isinstance(meant, Competition):
        return await _at_a_competition(request, name, meant)
    if name in ("stop", "leave"):
        return await confirming.part_at_once(request, meant, "stop" if name == "stop" else "leave")
    if name == "computer" and level is None:
        return refused(notices.UNKNOWN_LEVEL, lambda voice: computer_buttons(voice, meant.table.id))
    intent = intent_at(meant)
    assert isinstance(intent, intents.AtTable)
    return await at_table.handle(request, intent)


async def _put_out(request: Request, meant: Visit | Competition, user: UserId) -> Reply:
    if isinstance(meant, Competition):
        return await nights.strike_off(request, meant.id, user)
    return request.reply_to(await request.reception.seating.unseat(meant, user))


async def _at_a_competition(request: Request, name: str, meant: Competition) -> Reply:
    if name == "begin":
        return await nights.begin(request, meant.id)
    if name == "leave":
        return await nights.leave(request, meant.id)
    return await confirming.end_at_once(request, "night" if meant.is_night else "contest", meant.id)


async def _with_no_table(request: Request, name: str) -> Reply | None:
    """The command may mean a competition."""
    contest = await contests.bring_up(request) if name == "board" else None
    night = (
        await nights.with_no_table(request, name) if name in ("board", "join", "leave") else None
    )
    return night or contest


async def _table_meant(request: Request, name: str, replied: Replied | None) -> Meant | Competition:
    addressing = request.reception.addressing
    if name == "stop":
        return await addressing.of_stop(request.caller, replied)
    if name == "begin":
        return await addressing.of_begin(request.caller, replied)
    if name == "leave" and replied and _is_anothers(request, replied):
        return await addressing.of_unseating(request.caller, replied)
    if name == "leave":
        return await addressing.of_leaving(request.caller, replied)
    if name in ("hand", "computer"):
        return await addressing.of_own_table(request.caller, replied)
    return await addressing.of_harmless_command(request.caller, replied)


def _is_anothers(request: Request, replied: Replied | None) -> bool:
    return replied is not None and not replied.by_bot and replied.person != request.caller.user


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
        return await in_chat.rules(request, game)
    return await handle(request, game, Said(game, "", 0, None))


async def _use_the_button(request: Request, name: str) -> Reply:
    if here := await request.reception.visits.in_the_way(request.caller):
        return refused(notices.USE_THE_BUTTON, lambda voice: [[join_button(voice, here.table.id)]])
    # Beginning a night takes an admin, but no particular person.
    if name == "begin" and (held := await request.reception.nights.here(request.caller)):
        return await nights.begin(request, held.competition.id)
    return refused(notices.USE_THE_BUTTON, lambda voice: [[menus.play_button(voice)]])


async def _all_hands(request: Request, replied: Replied | None) -> Reply:
    visits, some_aside = await choosing.tables_meant(request, replied)
    dealt = [visit for visit in visits if visit.table.state is not None] or visits[:1]
    replies = [await at_table.send_hand(request, visit) for visit in dealt]
    nothing = refuse(Denial.TABLE_SET_ASIDE if some_aside else TableFault.NO_TABLE)
    return replies[0] if replies else request.reply_to(nothing)


async def _language(request: Request, argument: str) -> Reply:
    if not fold(argument):
        return await in_chat.handle(request, intents.Show("languages"))
    if code := find_language(argument):
        return await in_chat.handle(request, intents.SetLanguage(code))
    return refused(notices.UNKNOWN_LANGUAGE, lambda voice: menus.languages(voice).buttons)


def _level_named(argument: str) -> Level | None:
    """In any language."""
    names = {
        fold(words_in(code).say(name)): level
        for code in LANGUAGES
        for level, name in LEVELS.items()
    }
    return (names | {"": Level.MEDIUM}).get(fold(argument))
