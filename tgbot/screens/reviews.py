"""Finished games: a person's list of them, and the review of one."""

from collections.abc import Sequence

from tgbot.reception.intents import History, Review
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.pictures.money import money_picture
from tgbot.screens.pictures.results import legible_names
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Screen, Voice, bold
from tgbot.screens.titles import game_name, game_title
from tgbot.tables.ids import TableId
from tgbot.tables.ratings import Finish
from tgbot.tables.reviews import Retrospect
from tgbot.tables.timing import DAY, HOUR

PAYLOAD = "review"
_ON_A_LEAF = 8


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
    if own := extras_of(table.game).review:
        lines = own(scene, found.findings)
    else:
        lines = screens_for(table.game).result(scene, table.play, table.result)
    return scene.voice.screen([heading, "", *lines], [[history_button(scene.voice)]])


def review_picture(scene: Scene, found: Retrospect) -> str:
    """Empty for a game that has none."""
    money = extras_of(scene.table.game).money
    if money is None:
        return ""
    return money_picture(scene.words, legible_names(scene), money(found.findings), found.seat)


def history(voice: Voice, finishes: Sequence[Finish], leaf: int, now: float) -> Screen:
    words = voice.words
    start = min(leaf, max(0, len(finishes) - 1) // _ON_A_LEAF) * _ON_A_LEAF
    rows = []
    for finish in finishes[start : start + _ON_A_LEAF]:
        sign = "🏆" if finish.won else "▫️"
        label = words.divided(
            f"{sign} {game_name(words, finish.game)}", _age(voice, now - finish.at)
        )
        rows.append([voice.button(label, Review(finish.table))])
    turning = [
        voice.button(label, History(start // _ON_A_LEAF + step, in_place=True))
        for label, step, wanted in (
            (words.say("Newer"), -1, start > 0),
            (words.say("Older"), 1, start + _ON_A_LEAF < len(finishes)),
        )
        if wanted
    ]
    about = (
        words.say(
            "Your games of the last 30 days, and how long ago each ended. Press one for its review."
        )
        if finishes
        else words.say("You have finished no game in the last 30 days.")
    )
    return voice.screen(["🗂 " + bold(words.say("My games")), about], [*rows, turning])


def _age(voice: Voice, seconds: float) -> str:
    words = voice.words
    if seconds >= DAY:
        return words.count("{n} day", "{n} days", int(seconds // DAY))
    if seconds >= HOUR:
        return words.count("{n} hour", "{n} hours", int(seconds // HOUR))
    return words.say("just now")
