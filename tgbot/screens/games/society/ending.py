"""High Society's result, in words and as a chart."""

from itertools import accumulate

from tgbot.games.interface import Result
from tgbot.games.society.model import (
    LUXURY_POINTS,
    View,
)
from tgbot.games.society.views import poorest
from tgbot.i18n.words import Words, later
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, aside, bold

_OUT = (
    later("{names} has the least money, and is out."),
    later("{names} have the least money, and are out."),
)


def result(scene: Scene, view: View, result: Result) -> Lines:
    words, out = scene.words, poorest(view.players)
    if result.winners:
        lines: Lines = [
            who_is_out(scene, out),
            _verdict(scene, view, result, out),
        ]
    else:
        lines = [words.say("All are equally poor, so all are out.")]
    if len(view.sales) < view.lot_count:
        lines.append(words.say("Nobody has money left, so the other lots are withdrawn."))
    lines += ["", aside(words, words.say("⭐ points · 💰 money left"))]
    for seat in sorted(range(len(view.players)), key=result.places.__getitem__):
        player = view.players[seat]
        sign = "🏆" if seat in result.winners else "❌" if seat in out else "▫️"
        points, money = words.number(player.points), words.number(player.money or 0)
        lines.append(f"{sign} {scene.name(seat)}: ⭐ {bold(points)}{GAP}💰 {money}")
    return lines


def who_is_out(scene: Scene, out: tuple[int, ...]) -> str:
    return "❌ " + scene.words.say(_OUT[len(out) > 1], names=scene.listing(out))


def _verdict(scene: Scene, view: View, result: Result, out: tuple[int, ...]) -> str:
    words = scene.words
    if len(result.winners) > 1:
        return words.say("The best of the rest are equal in points and in money.")
    best = view.players[result.winners[0]].points
    level = [seat for seat, player in enumerate(view.players) if player.points == best]
    if len(set(level) - set(out)) > 1:
        return words.say("The best of the rest are equal in points, so more money wins.")
    return words.say("Of the rest, the most points wins.")


def chart(words: Words, view: View) -> Chart:
    out = poorest(view.players)
    points = [
        list(accumulate(LUXURY_POINTS[luxury] for luxury in player.luxuries))
        for player in view.players
    ]
    money = [[player.money or 0] for player in view.players]
    return Chart(
        words.say("The poorest is out; of the rest, the most points wins"),
        [Bars(words.say("Points"), points), Bars(words.say("Money left"), money, out)],
        out,
    )
