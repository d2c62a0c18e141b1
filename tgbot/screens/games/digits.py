"""1111-9999's screens."""

from collections.abc import Mapping
from enum import StrEnum

from tgbot.caches import short_lived
from tgbot.games.digits.arithmetic import number_of
from tgbot.games.digits.model import (
    FINISH_ROUND,
    WORK_IT_OUT,
    Answer,
    Cards,
    DigitsFault,
    Hand,
    Hint,
    Move,
    Play,
    Review,
    Round,
    View,
)
from tgbot.games.interface import Result
from tgbot.i18n.loose_reading import hints_at_number
from tgbot.i18n.reading import Unreadable
from tgbot.i18n.words import Words, later
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.games import (
    arranging,
    coach,
    digits_beats,
    digits_felt,
    digits_guide,
    digits_review,
)
from tgbot.screens.games.extras import Extras
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, Panel, Voice, aside, bold
from tgbot.tables.homes import is_guided

SIGN = "🔢"
TITLE = later("1111-9999")
PITCH = later("Make the closest number from four cards. Good for children.")
COMMAND = "number"
HOUSE_RULES: Mapping[str, tuple[str, str]] = {
    FINISH_ROUND: (later("Finish the round"), later("everyone moves before the limit counts")),
    WORK_IT_OUT: (later("Work it out"), later("each player does their own subtraction")),
}
EXPLANATIONS: Mapping[StrEnum, str] = {
    DigitsFault.ALREADY_PLAYED: later("You have played in this round. Wait for the next deal."),
    DigitsFault.ALREADY_PLACED: later("That card is already placed. Pick another, or undo."),
    DigitsFault.NO_SUCH_CARD: later("You have no such card."),
    DigitsFault.NOTHING_TO_UNDO: later("There is nothing to undo."),
    DigitsFault.ALREADY_UNDONE: later("That is already taken back. The buttons will catch up."),
    DigitsFault.UNFINISHED: later("Place all your cards first."),
    DigitsFault.NOT_FOUR_DIGITS: later("The number needs one digit for each card."),
    DigitsFault.NOT_IN_HAND: later("You cannot make {first}: you are missing a {second}."),
    DigitsFault.NO_QUESTION: later("You have no subtraction to do just now."),
    DigitsFault.NOTHING_KEYED: later("Key in the answer first."),
    DigitsFault.WORKED_OUT: later("See how it goes, and then press “Go on”."),
    DigitsFault.MUST_ANSWER: later("Your number is played. Now enter the difference."),
    DigitsFault.ANSWER_TOO_LONG: later("That has too many digits for a difference."),
    DigitsFault.NO_HINTS: later("There are no hints here, since results are compared."),
}
NEUTRAL_REFUSAL: str | None = None

_ROUND_OVER = later("<b>Round {number}</b> is over")
_ROUND_CUT_SHORT = later("<b>Round {number}</b> is cut short")
_REACHED = (
    later("{names} reaches the limit of {limit}, and that ends the game."),
    later("{names} reach the limit of {limit}, and that ends the game."),
)
_CUT_SHORT = later("It ended in mid-round. For everyone to move, turn on “{rule}” under ⚙️.")


def rules(voice: Voice) -> Lines:
    words = voice.words
    typing = ["", words.say("You can also type your number:"), voice.command(COMMAND, 5278)]
    return [
        words.say(
            "Four cards lie in the centre. One side of the table reads them as 4239, say, and "
            "the other side backwards, as 9324."
        ),
        "",
        words.say(
            "Put your own four cards in order to get as close to your side's number as you can. "
            "A 10 counts as 1."
        ),
        "",
        words.say("The difference is added to your score. For example:"),
        _target(words, 4239),
        words.say("Your cards: {cards}", cards=_cards(words, (5, 8, 7, 2))),
        coach.subtraction(words, Play(0, 5278, 4239)),
        "",
        words.say("The game stops when someone reaches the limit. <b>The lowest score wins.</b>"),
        *(typing if voice.takes_commands else []),
    ]


def board(scene: Scene, view: View) -> Panel:
    words = scene.words
    assert view.turn is not None
    heading = words.say(
        "<b>Round {number}</b> · in the centre: {cards}",
        number=view.round,
        cards=bold(_cards(words, view.centre)),
    )
    lines: Lines = [heading]
    plays = {play.seat: play for play in view.plays}
    for seat, target in enumerate(view.targets):
        if seat == 0 or target != view.targets[seat - 1]:
            side = scene.listing(at for at, each in enumerate(view.targets) if each == target)
            aim = words.say("{names}: target {number}", names=side, number=bold(words.row(target)))
            lines.append(f"🎯 {aim}")
        shown = _in_short(words, plays[seat]) if seat in plays else _cards(words, view.hands[seat])
        score = words.number(view.tallies[seat].score)
        lines.append(f"{scene.name(seat)}: {shown}{GAP}🏁{score}")
    key = words.say("🏁 score · lowest wins · limit {limit}", limit=view.limit)
    lines += [aside(words, key), ""]
    if view.question:
        lines.append(scene.prompt(view.turn, later("{name}, work out the difference")))
        # The board's copy of the question holds none of the mover's answers.
        lesson = [] if scene.with_hand else coach.lesson(words, view.question)
        return Panel([*lines, *lesson], coach.keypad(scene, view.question, view.turn))
    lines.append(scene.prompt(view.turn, later("{name}, tap your cards in order")))
    if not scene.table.seats[view.turn].playing:
        return Panel(lines)
    # A hand below has the reader's own target.
    lines.append(None if scene.with_hand else _target(words, view.targets[view.turn]))
    cards, hints = view.hands[view.turn], scene.table.is_fair(Hint())
    return Panel(lines, arranging.card_buttons(scene, cards, (), view.turn, hints))


@short_lived(4096)
def _in_short(words: Words, play: Play) -> str:
    added = words.row(play.number, f"+{words.number(play.difference)}")
    return "⏰ " + added if play.timed_out else added


@short_lived(4096)
def _cards(words: Words, cards: Cards) -> str:
    return words.row(*cards, between=GAP)


@short_lived(4096)
def _target(words: Words, target: int) -> str:
    return "🎯 " + words.say("Target: {number}", number=bold(words.number(target)))


@short_lived(4096)
def _played(words: Words, play: Play) -> str:
    return coach.subtraction(words, play) + (" ⏰" if play.timed_out else "")


def hand(scene: Scene, hand: Hand, leaf: int) -> Panel:
    words = scene.words
    lines: Lines = [*_review(words, hand.review), ""] if hand.review else []
    if scene.table.ending:
        return Panel(lines)
    if hand.played:
        return Panel([*lines, words.say("Wait for the next deal.")])
    if hand.question:
        return Panel(
            [*lines, *coach.lesson(words, hand.question)], coach.keypad(scene, hand.question)
        )
    # A board above has the cards, and says whose turn it is.
    if scene.with_hand:
        lines += [_target(words, hand.target), _growing(words, hand)]
    else:
        lines.append(glance(words, hand))
    if 10 in hand.cards:
        lines.append(aside(words, words.say("A 10 counts as 1.")))
    if hand.draft.ready:
        lines.append(
            "⏳ " + words.say("It is played when your turn comes. Until then you can undo.")
        )
    elif not hand.on_turn:
        lines.append(words.say("You can arrange your cards before your turn."))
    elif not scene.with_hand:
        lines.append(
            words.pointed(bold(words.say("Your turn: tap the cards in order, then confirm.")))
        )
    steps, hints = range(1, hand.draft.hints + 1), scene.table.is_fair(Hint())
    lines += ("💡 " + arranging.hint(words, hand.cards, hand.target, step) for step in steps)
    return Panel(lines, arranging.card_buttons(scene, hand.cards, hand.draft.order, hints=hints))


def _review(words: Words, review: Review) -> list[str]:
    last = words.say("Your last move: {sum}", sum=_played(words, review.play))
    return [last, arranging.praise(words, review)]


def glance(words: Words, hand: Hand) -> str:
    if hand.question:
        return coach.posed(words, hand.question)
    if hand.played and hand.review:
        return "\n".join(_review(words, hand.review))
    cards = words.say("Your cards: {cards}", cards=_cards(words, hand.cards))
    return "\n".join((_target(words, hand.target), cards, _growing(words, hand)))


def acknowledge(words: Words, move: Move, before: Hand, after: Hand) -> tuple[str, bool]:
    if after.review and after.review != before.review:
        return arranging.scored(words, after.review, before.question), True
    if after.question:
        return coach.after_a_key(words, before.question, after.question)
    if isinstance(move, Hint):
        return arranging.hint(words, after.cards, after.target, after.draft.hints), True
    if after.draft.ready:
        number = number_of(after.cards[at] for at in after.draft.order)
        return words.say("{number} is played when your turn comes.", number=number), False
    return _growing(words, after), False


def _growing(words: Words, hand: Hand) -> str:
    return arranging.growing(words, hand.cards, hand.draft.order)


def read(text: str, hand: Hand) -> Move | Unreadable:
    return arranging.read(text, hand.cards, hand.question)


def _why_not_now(view: View, seat: int) -> str | None:
    assert view.hand is not None
    if view.hand.played:
        return EXPLANATIONS[DigitsFault.ALREADY_PLAYED]
    return None


def summary(scene: Scene, view: View, event: Round) -> Lines:
    words = scene.words
    is_whole = len(event.plays) == len(event.scores)
    heading = words.say(_ROUND_OVER if is_whole else _ROUND_CUT_SHORT, number=event.number)
    return [
        heading,
        *(f"{scene.name(play.seat)}: {_played(words, play)}" for play in event.plays),
    ]


def result(scene: Scene, view: View, result: Result) -> Lines:
    words, over = scene.words, _at_limit(view)
    lines: Lines = [
        words.say(_REACHED[len(over) > 1], names=scene.listing(over), limit=view.limit),
        words.say("The lowest score wins."),
        "",
        aside(words, words.say("🌟 how often the closest number was found")),
    ]
    for seat in sorted(range(len(view.tallies)), key=result.places.__getitem__):
        tally = view.tallies[seat]
        found = "🌟 " + words.say("{part} of {whole}", part=tally.closest, whole=len(tally.scores))
        sign = "🏆" if seat in result.winners else "▫️"
        lines.append(
            words.divided(f"{sign} {scene.name(seat)}: 🏁 {bold(words.number(tally.score))}", found)
        )
    if len(view.plays) < len(view.tallies) and not is_guided(scene.table.home):
        advice = words.say(_CUT_SHORT, rule=words.say(HOUSE_RULES[FINISH_ROUND][0]))
        lines += ["", aside(words, advice)]
    return lines


def chart(words: Words, view: View) -> Chart:
    scores = [tally.scores for tally in view.tallies]
    race = Bars(words.say("Score"), scores, _at_limit(view), view.limit)
    return Chart(words.say("The race to the limit: the lowest score wins"), [race])


def _at_limit(view: View) -> list[int]:
    return [seat for seat, tally in enumerate(view.tallies) if tally.score >= view.limit]


EXTRAS = Extras(
    review=digits_review.lines,
    verdict=digits_review.verdict,
    felt=digits_felt.felt,
    beats=digits_beats.beats,
    review_steps=digits_beats.steps,
    menu=later("Play the four-digit game"),
    commands={COMMAND: later("Play a number")},
    is_attempt=hints_at_number,
    why_not_now=_why_not_now,
    is_private=lambda move: isinstance(move, Answer),
    recommended=(FINISH_ROUND,),
    brief=later(
        "Put your four cards in order to get as close to your target as you can. The difference "
        "is added to your score. When someone reaches the limit, the lowest score wins."
    ),
    clock_note=later("The four-digit game allows twice that."),
    commands_in_menu=False,
    guidance=digits_guide.guidance,
    parting_words=digits_guide.parting_words,
)
