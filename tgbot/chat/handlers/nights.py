"""Opening a game night, its buttons, joining it, and finding it again."""

from datetime import datetime, timedelta

from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.request import Request
from tgbot.i18n._zones import known_zones
from tgbot.reception import intents
from tgbot.reception.callers import Sender
from tgbot.reception.limits import EDIT, MESSAGE
from tgbot.reception.outcomes import Refused
from tgbot.reception.visits import Visit
from tgbot.screens import menus, notices
from tgbot.screens.invitations import read_payload
from tgbot.screens.nights import own, panels, parts
from tgbot.screens.nights.typed import read_night
from tgbot.screens.replies import Reply, always, done, refused
from tgbot.screens.screen import Screen
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import Competition
from tgbot.tables.ids import TableId, UserId, private_chat_of
from tgbot.tables.places import ChatPlace

_PANEL_SECONDS = 600

Press = (
    intents.JoinNight
    | intents.LeaveNight
    | intents.BeginNight
    | intents.NightProgress
    | intents.FollowNight
    | intents.ShowNight
    | intents.SetNight
    | intents.TimeNight
    | intents.SetReminders
)


async def open_night(request: Request, argument: str = "") -> Reply:
    caller, nights = request.caller, request.reception.nights
    if caller.in_private:
        for_groups = refused(notices.NIGHTS_ARE_FOR_GROUPS, lambda v: [[menus.group_button(v)]])
        return Reply() if await show_own(request) else for_groups
    if caller.sender is Sender.CHANNEL:
        return refused(notices.USE_THE_BUTTON, lambda voice: [[menus.play_button(voice)]])
    if (typed := read_night(argument, await nights.time_zone(caller), nights.now_in)) is None:
        voice = await request.voice()
        return Reply(lambda _: panels.unreadable(voice), refused=True)
    moments, day, weekly, is_relative = typed.when
    starts = moments[0] if len(moments) == 1 else None
    wish = commands.Arrange(
        typed.game, starts=starts, time_zone=typed.time_zone, weekly=(starts and weekly) or None
    )
    if isinstance(night := await nights.open(caller, wish), Refused):
        return request.reply_to(night)
    voice = await request.voice()
    if len(moments) > 1:
        await _show(request, night, panels.which_time(voice, night, moments, weekly))
    elif not starts and (day or weekly):
        hours = intents.ShowNight(
            night.id, "hours", False, day.toordinal() if day else None, weekly
        )
        await _show(request, night, panels.panel(voice, night, hours, _now(request, night)))
    elif starts and not (is_relative or typed.time_zone or await _has_a_zone(request)):
        await _show(request, night, panels.zones(voice, night, _now(request, night)))
    return Reply()


def _now(request: Request, competition: Competition) -> datetime:
    return request.reception.nights.now_in(competition.night.time_zone)


async def _has_a_zone(request: Request) -> bool:
    return (await request.profile()).preferences.time_zone is not None


async def _show(
    request: Request, night: Competition, screen: Screen, in_place: bool = False
) -> None:
    in_group = not request.caller.in_private
    pause = request.reception.timing.question_pause if in_group and not request.pressed else 0
    await request.show(
        f"night:{night.id}",
        screen,
        in_place=in_place,
        pause=pause,
        alone=True,
        vanishes=_PANEL_SECONDS * in_group,
    )


async def follow_link(request: Request, payload: str) -> Reply:
    return await _join(request, *read_payload(payload, parts.PAYLOAD_SIGN))


async def handle_press(request: Request, intent: Press) -> Reply:
    caller, nights = request.caller, request.reception.nights
    match intent:
        case intents.JoinNight(night_id, code) if caller.in_private:
            return await _join(request, night_id, code or None)
        case intents.LeaveNight(night_id):
            return await leave(request, night_id)
        case intents.BeginNight(night_id, is_sure):
            return await begin(request, night_id, is_sure)
        case intents.NightProgress(night_id):
            if isinstance(night := await nights.as_it_stands(caller, night_id), Refused):
                return request.reply_to(night)
            language = await nights.language_for(caller, night)
            return Reply(
                lambda w: own.progress(w, night, caller.user), alert=always, language=language
            )
        case intents.ShowNight():
            return await _show_panel(request, intent)
        case intents.SetNight():
            return await _set(request, intent)
        case intents.TimeNight():
            return await _set_time(request, intent)
        case intents.SetReminders(on) if caller.in_private:
            await nights.set_reminders(caller, on)
            # A reminder stays, since it has the button to join by.
            await request.show(
                "reminders", own.reminders_set(await request.voice(), on), in_place=on
            )
            return Reply()
    return refused(notices.UNKNOWN_BUTTON)


async def begin(request: Request, night_id: TableId, is_sure: bool = False) -> Reply:
    caller, nights = request.caller, request.reception.nights
    if not is_sure and (night := await nights.too_early_to_begin(caller, night_id)):
        await _show(request, night, panels.begin_early(await request.voice(), night))
        return done(notices.PLEASE_CONFIRM)
    if isinstance(begun := await nights.begin(caller, night_id), Refused):
        return request.reply_to(begun)
    if is_sure and request.message:
        request.answering.delete(request.place.chat, request.message)
    return done(notices.BEGUN)


async def _show_panel(request: Request, wanted: intents.ShowNight) -> Reply:
    night = await request.reception.nights.foresee(request.caller, wanted.night, commands.Arrange())
    if isinstance(night, Refused):
        return request.reply_to(night)
    screen = panels.panel(await request.voice(), night, wanted, _now(request, night))
    await _show(request, night, screen, wanted.in_place)
    return Reply()


async def _set(request: Request, intent: intents.SetNight) -> Reply:
    name, number = intent.name, intent.number
    wishes: dict[intents.NightSetting, commands.Arrange] = {
        "game": commands.Arrange(game=name),
        "rule": commands.Arrange(rule=(name, bool(number))),
        "rounds": commands.Arrange(rounds=number),
        "minutes": commands.Arrange(minutes=number),
        "zone": commands.Arrange(time_zone=name if name in known_zones() else ""),
        "weekly": commands.Arrange(weekly=bool(number)),
    }
    nights = request.reception.nights
    night = await nights.arrange(request.caller, intent.night, wishes[intent.setting], EDIT)
    if isinstance(night, Refused):
        return request.reply_to(night)
    # The weekly switch is on the night's own message, which keeps itself up to date.
    if intent.setting != "weekly":
        back_to = intents.ShowNight(
            night.id, "options" if intent.setting in ("game", "zone") else "rules"
        )
        screen = panels.panel(await request.voice(), night, back_to, _now(request, night))
        await _show(request, night, screen, in_place=True)
    return done(notices.SAVED)


async def _set_time(request: Request, intent: intents.TimeNight) -> Reply:
    starts = datetime.fromordinal(intent.day) + timedelta(minutes=intent.minute)
    wish = commands.Arrange(starts=starts, weekly=intent.weekly or None)
    night = await request.reception.nights.arrange(request.caller, intent.night, wish, EDIT)
    if isinstance(night, Refused):
        return request.reply_to(night)
    following = intents.ShowNight(night.id, "options" if await _has_a_zone(request) else "zones")
    screen = panels.panel(await request.voice(), night, following, _now(request, night))
    await _show(request, night, screen, in_place=True)
    return done(notices.SAVED)


async def _join(request: Request, night_id: TableId, code: str | None) -> Reply:
    caller, reception = request.caller, request.reception
    if isinstance(night := await reception.nights.sign_up(caller, night_id, code), Refused):
        return request.reply_to(night)
    visit = await reception.nights.table_of(caller, night)
    if visit and visit.seat is not None and not visit.table.seats[visit.seat].playing:
        return await at_table.handle(request, intents.Join(visit.table.id))
    await _show_table_or_standing(request, night, visit)
    return Reply()


async def _show_table_or_standing(
    request: Request, night: Competition, visit: Visit | None
) -> None:
    if visit and visit.seat is not None:
        await request.reception.visits.show(visit)
    else:
        await _show_standing(request, night, visit)


async def leave(request: Request, night_id: TableId) -> Reply:
    night = await request.reception.nights.withdraw(request.caller, night_id)
    if isinstance(night, Refused):
        return request.reply_to(night)
    if not request.caller.in_private:
        return done(notices.LEFT_THE_NIGHT, spoken=True)
    visit = await request.reception.nights.table_of(request.caller, night)
    await _show_standing(request, night, visit)
    return Reply()


async def strike_off(request: Request, night_id: TableId, user: UserId) -> Reply:
    struck = await request.reception.nights.strike_off(request.caller, night_id, user)
    if isinstance(struck, Refused):
        return request.reply_to(struck)
    answering, theirs = request.answering, ChatPlace(private_chat_of(user))
    screen = own.standing(answering.voices(struck.language, theirs), struck.night, user)
    await answering.letters.post(theirs, f"{night_id}:struck off", screen, once=True)
    return done(notices.STRUCK_OFF, spoken=True)


async def _show_standing(request: Request, night: Competition, visit: Visit | None) -> None:
    caller, nights = request.caller, request.reception.nights
    voice = await request.voice(await nights.language_for(caller, night))
    has_left = visit is not None and visit.seat is None
    await _show(request, night, own.standing(voice, night, caller.user, has_left))


async def show_own(request: Request, only_under_way: bool = False) -> bool:
    """In private: the nights that the caller has entered. False if there is none."""
    entered = await request.reception.nights.entered_by(request.caller)
    entered = [each for each in entered if each.night.rounds or not only_under_way]
    for night in entered:
        visit = await request.reception.nights.table_of(request.caller, night)
        await _show_table_or_standing(request, night, visit)
    return bool(entered)


async def with_no_table(request: Request, command: str) -> Reply | None:
    """/board, /join or /leave may mean a night. None if there is none for it to mean."""
    caller, nights = request.caller, request.reception.nights
    if caller.in_private:
        entered = await nights.entered_by(caller)
        if command == "leave" and len(entered) == 1:
            return await leave(request, entered[0].id)
        if command == "join" and len(entered) == 1:
            return await _join(request, entered[0].id, None)
        return Reply() if await show_own(request) else None
    if command == "leave" or (held := await nights.here(caller)) is None:
        return None
    if command == "join" and caller.user in held.competition.night.struck_off:
        return refused(notices.YOU_ARE_STRUCK_OFF)
    if command == "join":
        return refused(notices.JOIN_IN_PRIVATE, lambda v: [[parts.join_link(v, held.competition)]])
    shown = await nights.execute(caller, held.competition.id, commands.Repost(), MESSAGE)
    return request.reply_to(shown if isinstance(shown, Refused) else None)
