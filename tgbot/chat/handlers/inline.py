"""Inline mode: offering the games in any chat, and presses on the message that was posted."""

from contextlib import suppress

from telegram import InlineQuery

from tgbot.chat.api import Api, Content
from tgbot.chat.failures import CallError
from tgbot.chat.handlers import at_table, confirming
from tgbot.chat.handlers.request import Request
from tgbot.games import GAMES
from tgbot.i18n.reading import LONGEST_TYPED
from tgbot.reception import intents
from tgbot.reception.callers import Caller, FromPrivate
from tgbot.reception.profiles import Profiles
from tgbot.screens import invitations, menus, notices
from tgbot.screens.games import SCREENS, screens_for
from tgbot.screens.replies import Reply, always, refused
from tgbot.screens.screen import plain
from tgbot.screens.titles import find_game, game_title
from tgbot.screens.voices import Voices
from tgbot.tables.homes import NO_PLACE
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.places import ChatPlace


async def answer_query(api: Api, profiles: Profiles, voices: Voices, query: InlineQuery) -> None:
    """A result names no table, since the apps keep results and may post one many times."""
    user, app_language = UserId(query.from_user.id), query.from_user.language_code
    origin = FromPrivate(ChatPlace(private_chat_of(user)))
    asker = Caller(user=user, origin=origin, app_language=app_language)
    voice = voices(await profiles.own_language(asker), NO_PLACE)
    words, named = voice.words, find_game(query.query[:LONGEST_TYPED])
    articles = {
        game: (
            plain(game_title(words, game)),
            words.say(screens_for(game).PITCH),
            Content.of(invitations.offer(voice, game)),
        )
        for game in sorted(SCREENS, key=lambda game: game != named)
    }
    # The next letter typed brings a new query.
    with suppress(CallError):
        await api.offer(query.id, articles)


async def handle_press(request: Request, intent: intents.Intent) -> Reply:
    caller, reception = request.caller, request.reception
    match intent:
        case intents.OpenHere(game, language):
            outcome = await reception.new_tables.open_here(caller, game, language)
            return await at_table.worded(request, outcome)
        case intents.Rematch():
            return await at_table.worded(request, await reception.rematches.ask(caller, intent))
        case intents.RematchHere():
            return await at_table.worded(
                request, await reception.rematches.ask_here(caller, intent)
            )
        case intents.Show("rules", game) if game in GAMES:
            return Reply(lambda words: menus.brief_rules(words, game), alert=always)
        case intents.Stop() | intents.Leave():
            return await confirming.by_pressing_again(request, intent)
        case intents.AtTable() if not isinstance(intent, intents.ShowActions | intents.Unseat):
            return await at_table.handle(request, intent)
    return refused(notices.UNKNOWN_BUTTON)
