"""Arranging cards into a number: the buttons, the hints, and the closest number with its reason."""

from tgbot.games.digits.arithmetic import closest, digit_of, number_of, numbers_from
from tgbot.games.digits.model import (
    Answer,
    Arrange,
    BackTo,
    Cards,
    Confirm,
    Hint,
    Move,
    Order,
    Place,
    Question,
    Review,
    TakeBack,
)
from tgbot.i18n.loose_reading import tidied
from tgbot.i18n.reading import Unreadable, read_cards
from tgbot.i18n.words import Words
from tgbot.reception.intents import ANY_SEAT
from tgbot.screens.games import coach
from tgbot.screens.scene import Scene
from tgbot.screens.screen import CONFIRM, UNDO, Rows, bold


def card_buttons(
    scene: Scene, cards: Cards, placed: Order, seat: int = ANY_SEAT, hints: bool = True
) -> Rows:
    """Every button keeps its place as the number grows, so quick taps land where they should."""
    words = scene.words
    row = [
        scene.move_button(
            words.row(card, f"({words.number(digit_of(card))})")
            if card == 10
            else words.number(card),
            Place(position),
            None if position in placed else "primary",
            seat,
        )
        for position, card in enumerate(cards)
    ]
    whole = len(placed) == len(cards)
    confirm = Arrange(number_of(cards[at] for at in placed)) if whole else Confirm()
    # Only the board names a seat, and it does not know what has been placed.
    undo = BackTo(max(0, len(placed) - 1)) if seat == ANY_SEAT else TakeBack()
    return [
        row,
        [
            scene.move_button(f"{UNDO} " + words.say("Undo"), undo, None, seat),
            scene.move_button(f"{CONFIRM} " + words.say("Confirm"), confirm, "success", seat),
        ],
        [scene.move_button("💡 " + words.say("Hint"), Hint())] if hints else [],
    ]


def growing(words: Words, cards: Cards, placed: Order) -> str:
    number = words.row(*(digit_of(cards[at]) for at in placed), *"_" * (len(cards) - len(placed)))
    return words.say("Your number: {number}", number=bold(number))


def hint(words: Words, cards: Cards, target: int, step: int) -> str:
    best = closest(cards, target)
    first, wanted = int(str(best)[0]), int(str(target)[0])
    if step > 1:
        return _the_rest(words, best, target) or words.say(
            "The closest number begins with {start}. Then only one card is left.", start=best // 10
        )
    # As far above the target as `best` is below it.
    twin = 2 * target - best
    if twin in numbers_from(cards) and (other := int(str(twin)[0])) != first:
        return words.say(
            "Begin with {digit} or with {other}: both can come just as close.",
            digit=first,
            other=other,
        )
    if first == wanted:
        return words.say("Begin with {digit}, just as the target does.", digit=first)
    if any(
        abs(digit_of(card) - wanted) <= abs(first - wanted)
        for card in cards
        if digit_of(card) != first
    ):
        return words.say(
            "Begin with {digit}. Another card is near the target's {wanted} too, but the rest "
            "would then fit less well.",
            digit=first,
            wanted=wanted,
        )
    return words.say(
        "Begin with {digit}: it is your nearest to the target's {wanted}.",
        digit=first,
        wanted=wanted,
    )


def _the_rest(words: Words, best: int, target: int) -> str | None:
    """None if it would leave no choice: there is one card after the start, or none."""
    if best == target:
        return words.say("Your cards can make the target itself.")
    parting = next(at for at, digit in enumerate(str(best)) if digit != str(target)[at])
    start, rest = int(str(best)[: parting + 1]), str(best)[parting + 1 :]
    if len(rest) < 2:
        return None
    if best > target:
        return words.say(
            "Starting with {start} is above the target, so the rest must be small.", start=start
        )
    return words.say(
        "Starting with {start} is below the target, so the rest must be large.", start=start
    )


def praise(words: Words, review: Review) -> str:
    if review.found_closest and not review.play.timed_out:
        return "🌟 " + words.say("That is the closest number!")
    if review.play.timed_out:
        verdict = words.say("Time ran out. The closest number was {number}.", number=review.closest)
    else:
        verdict = words.say("Good try! {number} would be even closer.", number=review.closest)
    reason = _the_rest(words, review.closest, review.play.target)
    return " ".join(filter(None, ("💡", verdict, reason)))


def scored(words: Words, review: Review, question: Question | None) -> str:
    """`question` is the one that has just been answered, if any."""
    done = coach.subtraction(words, review.play)
    if question and not question.revealed:
        done = words.say("Right! {sum}", sum=done)
    return f"{done}\n{praise(words, review)}"


def read(text: str, cards: Cards, question: Question | None) -> Move | Unreadable:
    """A number made of one's own cards is no answer, though the question has come meanwhile."""
    if question is None:
        number = read_cards(tidied(text), len(cards))
        return number if isinstance(number, Unreadable) else Arrange(number)
    answer = coach.read_answer(text)
    if isinstance(answer, Unreadable):
        spelt = read_cards(tidied(text), len(cards))
        answer = answer if isinstance(spelt, Unreadable) else Answer(spelt)
    if isinstance(answer, Unreadable):
        return answer
    is_rearranged = (
        answer.difference != question.play.difference and answer.difference in numbers_from(cards)
    )
    return Arrange(answer.difference) if is_rearranged and len(cards) > 3 else answer
