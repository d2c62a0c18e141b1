"""What people ask of a chat: its menus, language, settings, standings and their own data."""

from tgbot.chat.handlers import by_link, contests, lessons, opening, reviews, status
from tgbot.chat.handlers.request import Reply, Request, done, refused, to_private_chat
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.games import GAMES, LESSON
from tgbot.games.interface import Refusal
from tgbot.hosting.aside import TableSetAside
from tgbot.i18n.language import LANGUAGES
from tgbot.screens import intents, invitations, menus, notices, records
from tgbot.screens.lobby import join_button
from tgbot.screens.screen import Screen
from tgbot.screens.settings import TURN_CHOICES, settings
from tgbot.store.tables import Loaded
from tgbot.tables.commands import Role
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import private_chat_of
from tgbot.tables.venues import Place, Repost, Translate


async def handle(request: Request, intent: intents.InChat) -> Reply:
    profile = await request.profile()
    chats, chat = request.front.store.chats, request.place.chat
    match intent:
        case intents.Show("daily"):
            return await lessons.daily(request)
        case intents.Show("status") if request.user in request.front.owners:
            return await status.show(request, intent.in_place)
        case intents.Show("status"):
            return status.not_the_owner(request)
        case intents.Show("contest"):
            return await contests.open_contest(request)
        case intents.Open(LESSON.name):
            return await lessons.practice(request)
        case intents.SetContest() | intents.CountContest():
            return await contests.handle_press(request, intent)
        case intents.Review(table):
            return await reviews.review(request, table)
        case intents.History():
            return await reviews.history(request, intent)
        case intents.Show():
            return await _show(request, intent)
        case intents.Open(game):
            return await opening.open_lobby(request, game)
        case intents.Invite(game):
            return await by_link.invite(request, game)
        case intents.InviteAgain(table):
            return await by_link.invite_again(request, table)
        case intents.Rematch():
            return await opening.open_rematch(request, intent)
        case intents.Notify():
            return await _notify(request)
        case intents.Erase():
            return await _erase(request)
    for_admins = profile.preferences.admins_only or isinstance(intent, intents.SetAdminsOnly)
    if for_admins and await request.look_up_role() is not Role.ADMIN:
        return request.admins_only()
    request.charge(EDIT if request.pressed else MESSAGE)
    match intent:
        case intents.SetLanguage(code) if code in LANGUAGES:
            return await _set_language(request, code)
        case intents.SetTurn(seconds) if seconds in TURN_CHOICES:
            await chats.set_turn_seconds(chat, seconds)
        case intents.SetRule(rule, on) if any(rule in game.house_rules for game in GAMES.values()):
            await chats.set_rule(chat, rule, on)
        case intents.SetAdminsOnly(on):
            await chats.set_admins_only(chat, on)
        case _:
            return refused(notices.UNKNOWN_BUTTON)
    await request.show("settings", await _settings(request), in_place=True)
    return done(notices.SAVED)


async def _show(request: Request, intent: intents.Show) -> Reply:
    voice, subject = await request.voice(), str(intent.menu)
    standings = request.front.store.standings
    match intent.menu:
        case "help":
            screen = menus.help_(voice)
        case "invite":
            if not request.place.private:
                return by_link.not_in_a_group()
            screen = invitations.choice(voice)
        case "languages":
            screen = menus.languages(voice)
        case "games":
            if here := await _table_here(request):
                return await opening.point_to(request, here.record)
            screen = menus.games(voice)
        case "rules":
            here = await _table_here(request)
            wanted = here.table.game if here and intent.game not in GAMES else intent.game
            game = wanted if wanted in GAMES else next(iter(GAMES))
            if (
                here
                and not request.place.private
                and (reply := await _rules_aside(request, here, game))
            ):
                return reply
            screen = menus.rules(voice, game)
        case "settings":
            screen = await _settings(request)
        case "privacy":
            screen = records.privacy(voice)
        case "top":
            by_game = await _standings(request)
            screen = records.top(voice, by_game)
        case "week":
            finishes = await standings.week(request.place.chat)
            screen = records.top_of_week(voice, await _standings(request), finishes)
        case "me":
            by_game = await _standings(request)
            everywhere = {game: await standings.of_person(request.user, game) for game in GAMES}
            screen = records.me(
                voice,
                request.user,
                request.name,
                by_game,
                everywhere,
                await standings.rivals(request.user),
            )
            subject = f"me:{request.user}"
        case _:
            return refused(notices.UNKNOWN_BUTTON)
    await request.show(subject, screen, in_place=intent.in_place)
    if intent.menu == "me" and request.place.private:
        await lessons.send_progress(request)
    return Reply()


async def _rules_aside(request: Request, here: Loaded, game: str) -> Reply | None:
    """In a pop-up and in private, where they neither hold up a table nor bury its board."""
    is_playing, reachable = here.table.state is not None, (await request.profile()).reachable
    if not (request.pressed or is_playing):
        return None
    front, place = request.front, Place(private_chat_of(request.user))
    if sent := reachable and front.limits.may_cause(place, request.user, MESSAGE):
        voice = front.voice(await request.own_language(), place)
        await front.letters.post(place, "rules", menus.rules(voice, game))
    return Reply(lambda words: menus.brief_rules(words, game), alert=True, spoken=not sent)


async def _standings(request: Request) -> records.ByGame:
    """Whoever asks is shown under the name that they have now."""
    standings, chat = request.front.store.standings, request.place.chat
    for game in GAMES:
        await standings.rename(chat, game, request.user, request.name)
    return {game: await standings.of_chat(chat, game) for game in GAMES}


async def _table_here(request: Request) -> Loaded | None:
    """One that is set aside is not in the way of another."""
    try:
        return await request.front.tables.load_at(request.place)
    except TableSetAside:
        return None


async def _settings(request: Request) -> Screen:
    front = request.front
    chosen = (await front.store.chats.read(request.place.chat)).preferences
    turn = chosen.turn_or(front.timing.default_turn)
    return settings(await request.voice(), chosen, turn)


async def _set_language(request: Request, code: str) -> Reply:
    front, place = request.front, request.place
    await front.store.chats.set_language(place.chat, code)
    here = await front.store.tables.in_chat(place.chat)
    for record in await front.tables.rearrange(here, Translate(code)):
        for seat in record.table.seats:
            if seat.user and seat.ranked and not record.table.ending:
                await front.store.chats.note_played(seat.user, code)
    if place.private:
        elsewhere = set(await front.store.tables.of_person(request.user)) - set(here)
        await front.tables.rearrange(elsewhere, Repost(place.chat))
    await request.show("languages", menus.language_set(front.voice(code, place)), in_place=True)
    await front.letters.post_command_menu(place.chat)
    return Reply()


async def _notify(request: Request) -> Reply:
    if request.place.private:
        return refused(notices.GROUPS_ONLY)
    here = await _table_here(request)
    if here and here.table.state is None:
        if here.table.seat_of(request.user) is not None:
            return refused(Refusal(TableFault.ALREADY_SEATED))
        reply = done(notices.LOBBY_IS_OPEN, spoken=True)
        reply.buttons = lambda voice: [[join_button(voice, here.table.id)]]
        return reply
    await request.front.store.chats.subscribe(request.place.chat, request.user, True)
    reply = done(notices.WILL_NOTIFY, spoken=True)
    if (await request.profile()).reachable:
        return reply
    reply.text = lambda words: "\n".join(
        map(words.say, (notices.WILL_NOTIFY, notices.OPEN_PRIVATE_CHAT))
    )
    return to_private_chat(request.front, reply, "notify")


async def _erase(request: Request) -> Reply:
    reply = done(notices.ERASED)
    reply.alert, reply.language = True, await request.own_language()
    await request.front.tables.erase(request.user)
    return reply
