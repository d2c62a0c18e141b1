"""What the live page adds at a night's table that is over, or that its reader has left."""

from tgbot.reception.intents import FollowNight, JoinNight
from tgbot.screens import notices
from tgbot.screens.nights import own, parts
from tgbot.screens.nights.poster import how_it_ended, medals
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Panel, bold
from tgbot.screens.signs import NIGHT
from tgbot.tables.competitions.model import Competition
from tgbot.tables.ids import UserId
from tgbot.tables.model import Ending


def what_follows(scene: Scene, competition: Competition, user: UserId) -> Panel:
    """The page covers the chat, where they would otherwise learn it."""
    words, night, table = scene.words, competition.night, scene.table
    # A table that was stopped with its night says so itself.
    if table.ending is Ending.CUT_SHORT or not (table.ending or scene.reader is None):
        return Panel([])
    if competition.closing:
        best = parts.on_the_podium(parts.Names(words, competition), competition)
        return Panel([f"{NIGHT} " + bold(how_it_ended(words, night)), *medals(best)])
    if user in night.struck_off:
        return Panel([words.say(notices.YOU_ARE_STRUCK_OFF)])
    heat = night.heat_of(user)
    is_still_here = heat is not None and heat.table == table.id
    if not competition.entrant(user) or (is_still_here and table.ending):
        # In the second case, the night has yet to hear of this result.
        return Panel([])
    if heat and not is_still_here and competition.settled:
        label = words.say("To the final") if night.final else words.say("To my next table")
        called = words.pointed(bold(words.say("Your next table is open.")))
        return Panel([called], [[_follow_button(scene, competition, f"▶️ {label}")]])
    return _without_a_table(scene, competition, user, has_left_table=is_still_here)


def _without_a_table(
    scene: Scene, competition: Competition, user: UserId, has_left_table: bool
) -> Panel:
    words, night = scene.words, competition.night
    score = own.own_score(words, competition, user)
    score = score and f"{NIGHT} {score}"
    if night.final and not night.heat_of(user):
        if scene.table.fixture and scene.table.fixture.is_final:
            return Panel([score])
        watch = _follow_button(scene, competition, "👀 " + words.say("Watch the final"))
        return Panel([score, words.say("The final goes on without you.")], [[watch]])
    if not own.is_out(competition, user, has_left_table):
        waits = "⏳ " + words.say("If another table opens for you, a button here leads to it.")
        return Panel([score, own.tables_in_play(words, night), waits])
    if scene.reader is None or not scene.table.seats[scene.reader].playing:
        return own.way_back(scene)
    join = scene.voice.button("🙋 " + words.say("Sign up"), JoinNight(competition.id), "primary")
    return Panel([score, words.say(notices.OUT_OF_THE_NIGHT)], [[join]])


def _follow_button(scene: Scene, competition: Competition, label: str) -> Button:
    return scene.voice.button(label, FollowNight(competition.id), "primary")
