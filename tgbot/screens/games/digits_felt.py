"""1111-9999 on the live page."""

from itertools import permutations

from tgbot.games.digits.arithmetic import digit_of, number_of
from tgbot.games.digits.model import Arrange, BackTo, Hand, Hint, View
from tgbot.screens.felt import Card, Felt, Figure, Holding, Spot
from tgbot.screens.games import arranging, coach
from tgbot.screens.scene import Scene
from tgbot.screens.screen import UNDO, aside, bold


def felt(scene: Scene, view: View, hand: Hand | None) -> Felt:
    words, plays = scene.words, {play.seat: play for play in view.plays}
    spots = [
        Spot([Figure("🏁", words.number(tally.score), words.say("Score"))])
        for tally in view.tallies
    ]
    if view.turn is None:
        return Felt(spots)
    for seat, spot in enumerate(spots):
        if play := plays.get(seat):
            spot.cards = list(words.number(play.number))
            spot.said = "+" + words.number(play.difference)
        else:
            spot.cards = [words.number(card) for card in view.hands[seat]]
    target = hand.target if hand else view.targets[view.turn]
    # Each side of the table sees the centre from where it sits.
    centre = view.centre if number_of(view.centre) == target else view.centre[::-1]
    laid = Felt(
        spots,
        row=[words.number(card) for card in centre],
        caption=words.say("🏁 score · lowest wins · limit {limit}", limit=view.limit),
        status="🎯 " + words.say("Target: {number}", number=bold(words.number(target))),
    )
    if hand is not None:
        _add_hand(scene, hand, laid)
    return laid


def _add_hand(scene: Scene, hand: Hand, laid: Felt) -> None:
    words = scene.words
    if hand.question:
        laid.lines = [line for line in coach.lesson(words, hand.question) if line]
        laid.buttons = coach.keypad(scene, hand.question)
        return
    if hand.review:
        last = words.say("Your last move: {sum}", sum=coach.subtraction(words, hand.review.play))
        laid.earlier = [last, arranging.praise(words, hand.review)]
    if hand.played:
        laid.lines = [words.say("Wait for the next deal.")]
        return
    cards = [Card(words.number(card), words.number(digit_of(card))) for card in hand.cards]
    if hand.draft.ready:
        waits = "⏳ " + words.say("It is played when your turn comes. Until then you can undo.")
        laid.holding = Holding([cards[at] for at in hand.draft.order], waits)
        laid.buttons = [[scene.move_button(f"{UNDO} " + words.say("Undo"), BackTo(0))]]
        return
    picks = [
        (list(order), scene.move_data(Arrange(number_of(hand.cards[at] for at in order))))
        for order in permutations(range(len(cards)))
    ]
    asked = words.say("Tap or drag your cards into place.")
    picked = list(hand.draft.order)
    laid.holding = Holding(cards, asked, "order", picked, picks, words.say("Confirm"))
    laid.lines = [aside(words, words.say("A 10 counts as 1."))] if 10 in hand.cards else []
    if scene.table.is_fair(Hint()):
        laid.buttons = [[scene.move_button("💡 " + words.say("Hint"), Hint())]]
