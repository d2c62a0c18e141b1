"""1111-9999, looked back on."""

from tgbot.games.digits.model import Review, View
from tgbot.i18n.words import Words
from tgbot.screens.games.coach import subtraction
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Lines, bold


def verdict(scene: Scene, reviews: tuple[Review, ...], seat: int) -> str:
    words, view = scene.words, scene.table.play
    assert isinstance(view, View)
    own, best = view.tallies[seat].score, min(each.score for each in view.tallies)
    if own == best:
        return words.say("You won: nobody had a lower score than your {score}.", score=own)
    behind = words.say("Your score was {gap} higher than the winner's.", gap=own - best)
    if not (avoidable := sum(map(_avoidable, reviews))):
        return f"{behind} " + words.say("Yet no closer numbers could be made from your cards.")
    if avoidable <= own - best:
        saved = words.say(
            "Even the closest numbers would have saved only {total}.", total=avoidable
        )
    else:
        saved = words.say(
            "The closest numbers would have saved more than that: {total}.", total=avoidable
        )
    return f"{behind} {saved}"


def _avoidable(review: Review) -> int:
    return review.play.difference - abs(review.closest - review.play.target)


def lines(scene: Scene, reviews: tuple[Review, ...]) -> Lines:
    words, score = scene.words, 0
    found: Lines = [bold(words.say("Round by round"))]
    for review in reviews:
        score += review.play.difference
        found += ["", *round_lines(words, review), words.say("Score: {score}", score=score)]
    return found if reviews else [words.say("The game ended before your first turn.")]


def round_lines(words: Words, review: Review) -> Lines:
    play = review.play
    praise = "🌟 " + words.say("That is the closest number!")
    closest = words.say(
        "With {number} the difference would be {difference}.",
        number=bold(words.row(review.closest)),
        difference=play.difference - _avoidable(review),
    )
    return [
        f"{words.number(review.round)}) 🎯 " + words.say("Target: {number}", number=play.target),
        "⏰ " * play.timed_out + words.say("Played: {number}", number=bold(words.row(play.number))),
        subtraction(words, play),
        closest if not review.found_closest else None if play.timed_out else praise,
    ]
