"""What the live page adds at a night's table that is over, or that its reader has left."""

from tgbot.reception.intents import JoinNight
from tgbot.screens import notices
from tgbot.screens.nights import own, parts
from tgbot.screens.nights.poster import how_it_ended, medals
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Panel, bold
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import Fate
from tgbot.tables.competitions.nights.rules import takes_part
from tgbot.tables.ids import UserId


def what_follows(scene: Scene, competition: Competition, user: UserId) -> Panel:
    """The page covers the chat, where they would otherwise learn it."""
    words, night, table = scene.words, competition.night, scene.table
    if night.fate is Fate.PLAYED:
        best = parts.on_the_podium(parts.Names(words, competition), competition)
        return Panel([bold(how_it_ended(words, night)), *medals(best)])
    is_elsewhere = table.ending or scene.reader is None
    if competition.closing or not (is_elsewhere and takes_part(competition, user)):
        return Panel([])
    heat, score = night.heat_of(user), own.own_score(words, competition, user)
    if heat and heat.table != table.id and competition.settled:
        label = words.say("To the final") if night.final else words.say("To my next table")
        go = scene.voice.button(f"▶️ {label}", JoinNight(competition.id), "primary")
        return Panel([score, words.pointed(bold(words.say("Your next table is open.")))], [[go]])
    if night.final and not heat:
        return Panel([score, own.come_and_watch(words, night)])
    if own.is_out(competition, user, has_left_table=bool(heat) and not table.ending):
        return own.way_back(scene)
    return Panel([score, own.tables_in_play(words, night), "⏳ " + words.say(notices.STAY_ON_PAGE)])
