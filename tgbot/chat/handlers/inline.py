"""Inline mode: offering the games in any chat, and presses on the message that was posted."""

from contextlib import suppress

from telegram import InlineQuery

from tgbot.chat.api import Content
from tgbot.chat.failures import CallError
from tgbot.chat.front import ChatFront
from tgbot.chat.handlers import at_table, confirming, opening
from tgbot.chat.handlers.request import Reply, Request, refused
from tgbot.games import GAMES
from tgbot.i18n.language import language_of_app
from tgbot.i18n.reading import LONGEST_TYPED
from tgbot.screens import intents, invitations, menus, notices
from tgbot.screens.games import SCREENS, screens_for
from tgbot.screens.screen import plain
from tgbot.screens.titles import find_game, game_title
from tgbot.tables.ids import NOWHERE, UserId, private_chat_of
from tgbot.tables.venues import Place


async def answer_query(front: ChatFront, query: InlineQuery) -> None:
    """A result names no table, since the apps keep results and may post one many times."""
    user = UserId(query.from_user.id)
    profile = await front.store.chats.read(private_chat_of(user), user)
    app = language_of_app(query.from_user.language_code, front.voice.default_language)
    voice = front.voice(profile.own_language or profile.played_language or app, Place(NOWHERE))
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
        await front.api.offer(query.id, articles)


async def handle_press(request: Request, intent: intents.Intent) -> Reply:
    match intent:
        case intents.OpenHere(game, language) if game in GAMES:
            return await opening.open_inline(request, game, language)
        case intents.Rematch():
            return await opening.open_rematch(request, intent)
        case intents.Show("rules", game) if game in GAMES:
            return Reply(lambda words: menus.brief_rules(words, game), alert=True)
        case intents.Stop() | intents.Leave():
            return await confirming.by_pressing_again(request, intent)
        case intents.AtTable() if not isinstance(intent, intents.ShowActions | intents.Unseat):
            return await at_table.handle(request, intent)
    return refused(notices.UNKNOWN_BUTTON)
