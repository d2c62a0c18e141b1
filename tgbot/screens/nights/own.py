"""What a night tells one person, in private or in a pop-up."""

from tgbot.games.interface import Result
from tgbot.i18n.words import Words
from tgbot.reception.intents import JoinNight, LeaveNight, SetReminders
from tgbot.screens import notices
from tgbot.screens.menus import learn_button
from tgbot.screens.nights import parts
from tgbot.screens.nights.poster import how_it_ended, waiting_for_more
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Lines, Panel, Screen, Voice, bold
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import scoring
from tgbot.tables.competitions.nights.model import Night, Word
from tgbot.tables.guides import guide_to
from tgbot.tables.ids import TableId, UserId


def standing(
    voice: Voice, competition: Competition, user: UserId, has_left_table: bool = False
) -> Screen:
    """Whether they are in, and what comes next."""
    words, night = voice.words, competition.night
    lines = [*_head(words, competition), ""]
    if user in night.struck_off:
        return voice.screen([*lines, words.say(notices.YOU_ARE_STRUCK_OFF)])
    if is_out(competition, user, has_left_table):
        lines.append(words.say(notices.OUT_OF_THE_NIGHT))
        if night.heat_of(user) and not has_left_table:
            lines.append(words.say("The table that you are at now goes on."))
        return voice.screen(lines, [[_join_button(voice, competition)]])
    if night.rounds and not night.has_rounds_left:
        lines.append(bold(words.say("You are in. If you reach the final, I call you here.")))
    else:
        lines.append(bold(words.say("You are in. When your table opens, I call you here.")))
    learn = [learn_button(voice, night.game)] if guide_to(night.game) and not night.rounds else []
    return voice.screen(lines, [learn, [_leave_button(voice, competition)]])


def is_out(competition: Competition, user: UserId, has_left_table: bool) -> bool:
    """Whether they must ask, to be seated in the next round."""
    entrant, rounds = competition.entrant(user), competition.night.rounds
    return not entrant or entrant.resting or (has_left_table and entrant.asked_in < len(rounds))


def _join_button(voice: Voice, competition: Competition) -> Button:
    join = JoinNight(competition.id, competition.code)
    return voice.button("🙋 " + voice.words.say("Sign up"), join, "primary")


def _leave_button(voice: Voice, competition: Competition) -> Button:
    return voice.button("🚪 " + voice.words.say("Count me out"), LeaveNight(competition.id))


def _head(words: Words, competition: Competition) -> Lines:
    night = competition.night
    return [
        parts.heading(words, night),
        words.name(competition.title) if competition.title else None,
        parts.round_name(words, night) if night.rounds else parts.when(words, night),
    ]


def reminder(voice: Voice, competition: Competition, user: UserId) -> Screen:
    words = voice.words
    lines = ["🔔 " + words.say("It is nearly time for the game night."), *_head(words, competition)]
    answer = (_leave_button if competition.entrant(user) else _join_button)(voice, competition)
    return voice.screen(lines, [[answer], [_reminders_button(voice, on=False)]])


def change_of_plan(voice: Voice, competition: Competition) -> Screen:
    """To those who have joined, before it has begun."""
    words, night = voice.words, competition.night
    if competition.closing:
        return voice.screen([bold(how_it_ended(words, night)), *_head(words, competition)[:2]])
    if night.word is Word.SHORT:
        news = waiting_for_more(words)
    elif night.word is Word.REVIVED:
        news = words.say("The game night is on after all.")
    else:
        news = words.say("The time of the game night has changed.")
    lines = [bold(news), *_head(words, competition)]
    return voice.screen(lines, [[_leave_button(voice, competition)]])


def out_of_the_final(voice: Voice, competition: Competition, place: int) -> Screen:
    words, total = voice.words, len(competition.entrants)
    is_on_board = competition.night.rounds[-1].on_board
    return voice.screen(
        [
            *_head(words, competition)[:2],
            bold(words.say("Place {place} of {total}", place=place, total=total)),
            words.say("Thank you for playing!"),
            words.say("The final is on in the group. Come and watch!") if is_on_board else None,
        ]
    )


def reminders_set(voice: Voice, on: bool) -> Screen:
    words = voice.words
    if on:
        text = "🔔 " + words.say("I will remind you of game nights.")
    else:
        text = "🔕 " + words.say("I will not remind you of game nights.")
    return voice.screen([text], [[_reminders_button(voice, not on)]])


def _reminders_button(voice: Voice, on: bool) -> Button:
    words = voice.words
    label = "🔔 " + words.say("Remind me again") if on else "🔕 " + words.say("No more reminders")
    return voice.button(label, SetReminders(on))


def progress(words: Words, competition: Competition, user: UserId) -> str:
    """For a pop-up."""
    night = competition.night
    if not night.rounds:
        return parts.when(words, night)
    lines = [parts.round_name(words, night), tables_in_play(words, night)]
    if pages := [each.page for each in night.rounds[-1].heats if not each.result]:
        slowest = parts.how_far(words, night, min(pages))
        lines.append(words.say("Furthest behind: {state}", state=slowest))
    return "\n".join(filter(None, (*lines, own_score(words, competition, user))))


def tables_in_play(words: Words, night: Night) -> str | None:
    number = sum(not each.result for each in night.rounds[-1].heats)
    return words.say("Tables still playing: {number}", number=number) if number else None


def own_score(words: Words, competition: Competition, user: UserId) -> str | None:
    """Once they have played a game."""
    heats = (heat for each in competition.night.rounds for heat in each.heats)
    has_played = any(each.result and user in each.players for each in heats)
    for place, score in enumerate(scoring.standings(competition), 1):
        if score.entrant.user == user and has_played:
            points = parts.points(words, score.points)
            return words.say(
                "Your night so far: {points}, place {place}", points=points, place=place
            )
    return None


def _night_of(scene: Scene) -> TableId | None:
    """The night that goes on after this table."""
    fixture = scene.table.fixture
    return scene.table.part_of if fixture and not fixture.is_final else None


def way_back(scene: Scene) -> Panel:
    """For someone whose seat a computer has."""
    if (night := _night_of(scene)) is None:
        return Panel([])
    back = scene.voice.button("🙋 " + scene.words.say("I'm back"), JoinNight(night), "primary")
    away = scene.words.say("Someone absent gets no points. For a seat after this game, press 🙋.")
    return Panel(["", f"💤 {away}"], [[back]])


def cost_of_leaving(scene: Scene) -> str | None:
    if scene.table.fixture is None:
        return None
    if scene.table.fixture.is_final:
        return scene.words.say("Whoever leaves the final is placed below those who stay.")
    return scene.words.say("Someone absent gets no points, and is not seated again until they ask.")


def after_a_heat(scene: Scene, result: Result, seat: int) -> Panel:
    """Under a table's result."""
    words, voice, night = scene.words, scene.voice, _night_of(scene)
    if night is None or not scene.table.seats[seat].playing:
        return way_back(scene)
    earned = parts.points(words, scoring.points_for(result.places, seat))
    return Panel(
        [
            "",
            bold(words.say("For the game night: {points}", points=earned)),
            words.say(
                "The standings are in the group. If another table opens for you, I call you."
            ),
        ],
        [[parts.progress_button(voice, night)]],
    )
