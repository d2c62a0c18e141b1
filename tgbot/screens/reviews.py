"""Finished games: a person's list of them, and the review of one."""

from tgbot.i18n.words import Words
from tgbot.reception.intents import History, Review
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.names import Named, labels
from tgbot.screens.pictures.money import money_picture
from tgbot.screens.pictures.results import legible_names
from tgbot.screens.results import winners
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Lines, Screen, Voice, bold, in_rows
from tgbot.screens.titles import game_name, game_title
from tgbot.tables.homes import group_of
from tgbot.tables.ids import TableId
from tgbot.tables.log import Opening
from tgbot.tables.model import Presence
from tgbot.tables.ratings import Finish
from tgbot.tables.reviews import HistoryLeaf, Retrospect
from tgbot.tables.timing import DAY, HOUR, MINUTE

PAYLOAD = "review"


def review_button(voice: Voice, table: TableId) -> Button:
    """From a group it leads to the private chat, where the review is."""
    label = "🔍 " + voice.words.say("Review")
    if voice.in_group:
        return voice.link(label, voice.start_link(PAYLOAD + table))
    return voice.button(label, Review(table))


def history_button(voice: Voice) -> Button:
    return voice.button("🗂 " + voice.words.say("My games"), History())


def review(scene: Scene, found: Retrospect) -> Screen:
    words, table = scene.words, scene.table
    assert table.result is not None
    heading = "🔍 " + bold(words.divided(words.say("Review"), game_title(words, table.game)))
    extras = extras_of(table.game)
    scene.reader, presence = found.seat, table.seats[found.seat].presence
    verdict = extras.verdict(scene, found.findings, found.seat) if extras.verdict else None
    if presence is Presence.LEFT:
        verdict = words.say(
            "You left before the end, and {name} played your seat from there.",
            name=scene.name(found.seat),
        )
    away = words.say("You were away at the end, so a computer played for you.")
    places = screens_for(table.game).result(scene, table.play, table.result)
    own = ["", *extras.review(scene, found.findings)] if extras.review else []
    lines = [
        heading,
        "",
        verdict,
        away if presence is Presence.AWAY else None,
        "",
        bold(winners(scene, table.result)),
        *places,
        *own,
    ]
    return scene.voice.screen(lines, [[history_button(scene.voice)]])


def review_picture(scene: Scene, found: Retrospect) -> str:
    """Empty for a game that has none."""
    money = extras_of(scene.table.game).money
    if money is None:
        return ""
    names = [f"{name} ({sign})" if sign else name for name, sign in legible_names(scene)]
    return money_picture(scene.words, names, money(found.findings), found.seat)


def history(voice: Voice, leaf: HistoryLeaf, now: float) -> Screen:
    words = voice.words
    about = (
        words.say("Your games of the last 30 days. Press one for its review.")
        if leaf.games
        else words.say("You have finished no game in the last 30 days.")
    )
    lines: Lines = ["🗂 " + bold(words.say("My games")), about]
    buttons = []
    for number, (finish, opening) in enumerate(leaf.games, leaf.before + 1):
        count = f"{words.number(number)}) {screens_for(finish.game).SIGN}"
        lines += [
            "",
            bold(f"{count} {game_name(words, finish.game)}"),
            words.divided(_outcome(words, finish), _age(words, now - finish.at)),
            _company(words, finish, opening),
        ]
        buttons.append(voice.button(count, Review(finish.table)))
    turning = [
        voice.button(label, History(leaf.number + step, in_place=True))
        for label, step, wanted in (
            (words.say("Newer"), -1, leaf.number),
            (words.say("Older"), 1, leaf.has_older),
        )
        if wanted
    ]
    return voice.screen(lines, [*in_rows(buttons, 4), turning])


def _outcome(words: Words, finish: Finish) -> str:
    if finish.won:
        return "🏆 " + words.say("A win")
    if finish.walked_out:
        return words.say("Left before the end")
    if finish.place is None or finish.seats is None:
        return words.say("No win")
    return words.say("Place {place} of {total}", place=finish.place + 1, total=finish.seats)


def _company(words: Words, finish: Finish, opening: Opening | None) -> str | None:
    if opening is None:
        return None
    if (group := group_of(opening.home)) and group.title:
        return "👥 " + words.name(group.title)
    people = [Named(seat.user, seat.name) for seat in opening.seats if seat.user]
    shown = zip(people, labels(words, people), strict=True)
    others = [words.name(label) for each, label in shown if each.id != finish.user]
    return "👥 " + words.listing(others) if others else "🤖 " + words.say("against computers")


def _age(words: Words, seconds: float) -> str:
    if seconds >= DAY:
        return words.count("{n} day ago", "{n} days ago", int(seconds // DAY))
    if seconds >= HOUR:
        return words.count("{n} hour ago", "{n} hours ago", int(seconds // HOUR))
    if seconds >= MINUTE:
        return words.count("{n} minute ago", "{n} minutes ago", int(seconds // MINUTE))
    return words.say("just now")
