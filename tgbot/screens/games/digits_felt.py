"""1111-9999 on the live page."""

from collections import Counter
from collections.abc import Sequence

from tgbot.games.digits.arithmetic import digit_of, number_of
from tgbot.games.digits.model import (
    Answer,
    Arrange,
    BackTo,
    Cards,
    GoOn,
    Hand,
    Hint,
    Place,
    Play,
    Question,
    Round,
    View,
)
from tgbot.i18n.words import Words
from tgbot.screens.felt import Card, Drafting, Felt, Figure, Holding, Spot, Working, numbered
from tgbot.screens.games import arranging, coach
from tgbot.screens.scene import Scene
from tgbot.screens.screen import bold

_SUITS = "♠♥♣♦"


def felt(scene: Scene, view: View, hand: Hand | None) -> Felt:
    laid = at_round(scene, view, view.plays, [tally.score for tally in view.tallies])
    if hand is not None:
        _add_hand(scene, view, hand, laid)
    return laid


def at_round(scene: Scene, view: View, plays: Sequence[Play], scores: Sequence[int]) -> Felt:
    """The view's deal, after these plays."""
    words, (*suits, centre_suits) = scene.words, _suits(view)
    spots = [
        Spot(
            [
                Figure("🎯", words.number(target), words.say("Target")),
                Figure("🏁", words.number(score), words.say("Score")),
            ],
            cards=[words.number(card) for card in cards],
            suits=own_suits,
            gauge=min(100, 100 * score // view.limit),
        )
        for cards, own_suits, target, score in zip(
            view.hands, suits, view.targets, scores, strict=True
        )
    ]
    for play in plays:
        _lay_down(words, play, view.hands[play.seat], spots[play.seat])
    last = plays[-1] if plays else _last_play_before(view.round, scene.table.latest)
    # Each side of the table sees the centre from where it sits.
    target = view.targets[scene.reader or 0]
    step = 1 if number_of(view.centre) == target else -1
    opposite = words.say("Opposite: {number}", number=number_of(view.centre[::-step]))
    return Felt(
        spots,
        row=[words.number(card) for card in view.centre[::step]],
        suits=centre_suits[::step],
        caption=bold(words.say("Round {number}", number=view.round)) + f"\n{opposite}",
        status="🎯 " + bold(words.number(target)),
        latest=f"{scene.name(last.seat)}: {_in_full(words, last)}" if last else "",
        legend=words.say("🏁 score · lowest wins · limit {limit}", limit=view.limit),
    )


def _last_play_before(round_number: int, closed: Round | None) -> Play | None:
    return closed.plays[-1] if closed and closed.number < round_number else None


def _suits(view: View) -> list[str]:
    """For each hand, and then the centre. The rules know no suits, so these only look right."""
    seen: Counter[int] = Counter()

    def suit_of(rank: int) -> str:
        seen[rank] += 1
        return _SUITS[(rank + view.round + seen[rank]) % len(_SUITS)]

    return ["".join(map(suit_of, cards)) for cards in (*view.hands, view.centre)]


def _lay_down(words: Words, play: Play, cards: Cards, spot: Spot) -> None:
    suits = [spot.suits[at] for at in _order_of(play.number, cards)] if cards else []
    spot.cards, spot.suits = list(words.number(play.number)), "".join(suits)
    spot.note = _in_full(words, play)


def _order_of(number: int, cards: Cards) -> list[int]:
    """The positions of the cards that spell it."""
    order: list[int] = []
    for digit in map(int, str(number)):
        alike = (at for at, card in enumerate(cards) if digit_of(card) == digit)
        order.append(next(at for at in alike if at not in order))
    return order


def _in_full(words: Words, play: Play) -> str:
    return "⏰ " * play.timed_out + coach.subtraction(words, play)


def _add_hand(scene: Scene, view: View, hand: Hand, laid: Felt) -> None:
    words, draft = scene.words, hand.draft
    if hand.question:
        laid.lines = [line for line in coach.advice(words, hand.question) if line]
        laid.working = _working(words, hand.question)
        laid.prompt = words.say("Work out the difference")
        return
    cards = [
        _card(words, card, suit)
        for card, suit in zip(hand.cards, _suits(view)[scene.reader or 0], strict=True)
    ]
    drafting = Drafting(numbered(Place), numbered(BackTo), numbered(Arrange))
    drafting.stage = "played" if hand.played else "confirmed" if draft.ready else "open"
    drafting.hint = Hint() if scene.table.is_fair(Hint()) else None
    target = "🎯 " + words.say("Target: {number}", number=bold(words.number(hand.target)))
    # When time runs out, more is played than was placed.
    played = hand.review.play.number if hand.played and hand.review else None
    order = _order_of(played, hand.cards) if played else [*draft.order]
    laid.holding = Holding(cards, target, "order", order, drafting=drafting)
    laid.lines = _advice(words, hand)


def _card(words: Words, rank: int, suit: str) -> Card:
    digit = digit_of(rank)
    return Card(words.number(rank), words.number(digit) if digit != rank else "", digit, suit)


def _advice(words: Words, hand: Hand) -> list[str]:
    draft, review = hand.draft, hand.review
    if draft.ready and not hand.played:
        return ["⏳ " + words.say("It is played when your turn comes. Until then you can undo.")]
    if draft.hints and not hand.played:
        steps = range(1, draft.hints + 1)
        return ["💡 " + arranging.hint(words, hand.cards, hand.target, step) for step in steps]
    if review and review.play.timed_out:
        return ["💡 " + words.say("The closest number was {number}.", number=review.closest)]
    if review:
        last = words.say("Your last move: {sum}", sum=coach.subtraction(words, review.play))
        return [*[last] * (not hand.played), arranging.praise(words, review)]
    asked = words.say("Tap or drag your cards into place, as close to the target as you can.")
    return [asked, *[words.say("A 10 counts as 1.")] * (10 in hand.cards)]


def _working(words: Words, question: Question) -> Working:
    play = question.play
    top, bottom = (words.number(each) for each in sorted((play.number, play.target), reverse=True))
    borrows = [coach.borrows(words, play, reached) for reached in range(len(top) + 1)]
    working = Working(
        top, bottom, borrows, [*question.keyed], len(question.wrong), numbered(Answer)
    )
    if question.revealed:
        working.solution, working.go_on = words.number(play.difference), GoOn()
    return working
