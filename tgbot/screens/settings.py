"""A chat's settings."""

from tgbot.reception.intents import SetAdminsOnly, SetRule, SetTurn
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.screen import Lines, Rows, Screen, Voice, bold, in_rows
from tgbot.screens.titles import game_title, house_rule, turn_time
from tgbot.tables.preferences import TURN_CHOICES, Preferences


def switch(on: bool) -> str:
    return "🟢" if on else "⚪"


def settings(voice: Voice, chosen: Preferences, turn_seconds: float) -> Screen:
    """Solo play has no clock and no admins, so a private chat has only the house rules."""
    words = voice.words
    lines: Lines = [
        "⚙️ " + bold(words.say("Settings")),
        words.say("They apply from the next table."),
        "",
    ]
    buttons: Rows = []
    if voice.in_group:
        notes = [extras_of(game).clock_note for game in SCREENS]
        lines += [
            "⏱ " + words.say("Time for a move: {time}", time=bold(turn_time(words, turn_seconds))),
            *(words.say(note) for note in notes if note and turn_seconds),
            "",
        ]
        times = [
            voice.button(
                turn_time(words, seconds),
                SetTurn(seconds),
                "primary" if seconds == turn_seconds else None,
            )
            for seconds in TURN_CHOICES
        ]
        # Three to a row would be cut on the narrowest phones.
        buttons += in_rows(times, 2)
    for game, screens in SCREENS.items():
        lines.append(bold(game_title(words, game)))
        for rule, (name, _) in screens.HOUSE_RULES.items():
            on = rule in chosen.rules
            lines.append(f"{switch(on)} {house_rule(words, game, rule)}")
            buttons.append([voice.button(f"{switch(on)} {words.say(name)}", SetRule(rule, not on))])
        lines.append("")
    if voice.in_group:
        sign = switch(chosen.admins_only)
        lines.append(f"{sign} " + words.say("Only admins change the language and settings"))
        label = f"{sign} " + words.say("Admins only")
        buttons.append([voice.button(label, SetAdminsOnly(not chosen.admins_only))])
    return voice.screen(lines, buttons)
