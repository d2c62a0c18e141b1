"""What people ask of a chat: a new table, its menus, language, settings and standings."""

from tgbot.chat.handlers import at_table, contests, lessons, nights, reviews, status
from tgbot.chat.handlers.request import Request
from tgbot.games import GAMES, LESSON
from tgbot.reception import intents
from tgbot.reception.addressing import Replied
from tgbot.reception.choices import Choice
from tgbot.reception.limits import EDIT, MESSAGE
from tgbot.reception.outcomes import Refused, refuse
from tgbot.screens import invitations, menus, notices, records
from tgbot.screens.commands import help_
from tgbot.screens.games import screens_for
from tgbot.screens.lobby import join_button
from tgbot.screens.pictures.progress import progress_picture
from tgbot.screens.replies import Reply, always, done, refused, to_private_chat
from tgbot.screens.screen import Screen
from tgbot.screens.settings import settings
from tgbot.tables.faults import TableFault


async def handle(request: Request, intent: intents.InChat) -> Reply:
    caller, reception = request.caller, request.reception
    await request.profile()
    match intent:
        case intents.Show():
            return await _show(request, intent)
        case intents.Open(LESSON.name):
            return await lessons.practice(request)
        case intents.Learn(game):
            return await lessons.learn(request, game)
        case intents.Open(game):
            await reception.playing.note_alias(caller)
            return await at_table.worded(
                request, await reception.new_tables.open_here(caller, game)
            )
        case intents.Invite(game) if caller.in_private:
            return request.reply_to(
                await reception.new_tables.invite(caller, game, request.pressed)
            )
        case intents.Invite():
            return _links_are_private()
        case intents.Rematch():
            return await _rematch(request, intent)
        case intents.RematchHere():
            return await at_table.worded(
                request, await reception.rematches.ask_here(caller, intent)
            )
        case _ if isinstance(intent, contests.Press):
            return await contests.handle_press(request, intent)
        case _ if isinstance(intent, nights.Press):
            return await nights.handle_press(request, intent)
        case intents.AnotherTable(game):
            return await at_table.worded(request, await reception.side_tables.seat(caller, game))
        case intents.Review(table):
            return await reviews.review(request, table)
        case intents.History():
            return await reviews.history(request, intent)
        case intents.Notify():
            return await _notify(request)
    return (
        await _choose(request, intent)
        if isinstance(intent, Choice)
        else refused(notices.UNKNOWN_BUTTON)
    )


async def _rematch(request: Request, intent: intents.Rematch) -> Reply:
    outcome = await request.reception.rematches.ask(request.caller, intent)
    is_too_late = isinstance(outcome, Refused) and outcome.reason in (
        TableFault.GONE,
        TableFault.NOT_SEATED,
    )
    if is_too_late and request.caller.in_private:
        await request.show("invite", invitations.choice(await request.voice()))
    return await at_table.worded(request, outcome)


def _links_are_private() -> Reply:
    return refused(notices.INVITE_IN_PRIVATE, lambda voice: [[menus.play_button(voice)]])


async def _show(request: Request, intent: intents.Show) -> Reply:
    caller, reception = request.caller, request.reception
    match intent.menu:
        case "daily":
            return await lessons.daily(request)
        case "status":
            return await status.show(request, intent.in_place)
        case "contest":
            return await contests.open_contest(request)
        case "night":
            return await nights.open_night(request)
        case "rules":
            return await rules(request, intent.game, in_place=intent.in_place)
        case "invite" if not caller.in_private:
            return _links_are_private()
        case "games" if here := await reception.visits.in_the_way(caller):
            return await at_table.worded(request, await reception.new_tables.point_to(here))
        case "me":
            return await _me(request, intent.in_place)
    await request.show(intent.menu, await _menu(request, intent.menu), in_place=intent.in_place)
    return Reply()


async def _me(request: Request, in_place: bool) -> Reply:
    """A group is told nothing of anyone's lessons."""
    caller, kept, voice = request.caller, request.reception.records, await request.voice()
    learning = await request.reception.lessons.progress(caller) if caller.in_private else None
    here, own = await kept.standings(caller), await kept.own(caller)
    screen = records.me(voice, caller.user, caller.name, here, *own, learning)
    await request.show(f"me:{caller.user}", screen, in_place=in_place)
    if learning and learning.weeks:
        picture = progress_picture(voice.words, learning.weeks)
        await request.answering.letters.post(request.place, "progress", Screen(""), picture=picture)
    return Reply()


async def _menu(request: Request, menu: intents.Menu) -> Screen:
    caller, kept, voice = request.caller, request.reception.records, await request.voice()
    match menu:
        case "invite":
            return invitations.choice(voice)
        case "languages":
            return menus.languages(voice)
        case "games":
            return menus.games(voice)
        case "settings":
            chosen = await request.reception.choices.current(caller)
            return settings(voice, chosen, chosen.turn_or(request.reception.timing.default_turn))
        case "privacy":
            return records.privacy(voice)
        case "top":
            return records.top(voice, await kept.standings(caller))
        case "week":
            return records.top_of_week(voice, await kept.standings(caller), await kept.week(caller))
        case "greeting":
            return menus.greeting(voice)
    return help_(voice)


async def rules(
    request: Request, game: str = "", replied: Replied | None = None, in_place: bool = False
) -> Reply:
    """With no game named, of the one that is being played."""
    caller, voice = request.caller, await request.voice()
    visits = await request.reception.addressing.game_meant(caller, replied)
    if game not in (*GAMES, LESSON.name):
        # A lesson has the rules of the game that it teaches.
        played = {screens_for(each.table.game).TITLE: each.table.game for each in visits}
        if len(played) > 1:
            await request.show("rules", menus.which_rules(voice), in_place=in_place)
            return Reply()
        night = None if played else await request.reception.nights.here(caller)
        game = night.competition.night.game if night else next(iter(played.values() or GAMES))
    if visits and not caller.in_private and (request.pressed or visits[0].table.state):
        return await _rules_aside(request, game, visits[0].language)
    await request.show("rules", menus.rules(voice, game), in_place=in_place)
    return Reply()


async def _rules_aside(request: Request, game: str, language: str) -> Reply:
    """In a pop-up and in private, where they neither hold up a table nor bury its board."""
    caller, answering, limits = request.caller, request.answering, request.reception.gate.limits
    place, reachable = caller.private_place, (await request.profile()).reachable
    if sent := reachable and limits.may_cause(place, caller.user, MESSAGE):
        screen = menus.rules(answering.voices(language, place), game)
        await answering.letters.post(place, "rules", screen)
    return Reply(
        lambda words: menus.brief_rules(words, game),
        alert=always,
        spoken=not sent,
        language=language,
    )


async def _choose(request: Request, choice: Choice) -> Reply:
    cost = EDIT if request.pressed else MESSAGE
    if refusal := await request.reception.choices.make(request.caller, choice, cost):
        return request.reply_to(refusal)
    if not isinstance(choice, intents.SetLanguage):
        await request.show("settings", await _menu(request, "settings"), in_place=True)
        return done(notices.SAVED)
    if choice.at_table:
        return Reply(lambda words: words.say(menus.LANGUAGE_SET), language=choice.code)
    voice = request.answering.voices(choice.code, request.place)
    await request.show("languages", menus.language_set(voice), in_place=True)
    return Reply()


async def _notify(request: Request) -> Reply:
    if request.caller.in_private:
        return refused(notices.GROUPS_ONLY)
    here = await request.reception.visits.in_the_way(request.caller)
    if here and here.table.state is None:
        if here.seat is not None:
            return request.reply_to(refuse(TableFault.ALREADY_SEATED))
        reply = done(notices.LOBBY_IS_OPEN, spoken=True)
        reply.buttons = lambda voice: [[join_button(voice, here.table.id)]]
        return reply
    await request.reception.choices.wait_for_a_lobby(request.caller)
    reply = done(notices.WILL_NOTIFY, spoken=True)
    if (await request.profile()).reachable:
        return reply
    reply.text = lambda words: "\n".join(
        map(words.say, (notices.WILL_NOTIFY, notices.OPEN_PRIVATE_CHAT))
    )
    return to_private_chat(reply, "notify")
