"""High Society's screens."""

from collections.abc import Mapping
from enum import StrEnum

from tgbot.games.society.model import EQUAL_HANDS, SHORT_GAME, Pass, SocietyFault
from tgbot.i18n.loose_reading import hints_at_number, hints_at_pass
from tgbot.i18n.words import later
from tgbot.screens.games.extras import Extras
from tgbot.screens.games.society import (
    auction,
    beats,
    ending,
    felt,
    guide,
    holding,
    keys,
    review,
    typed,
)
from tgbot.screens.screen import Lines, Voice

SIGN = "🎩"
TITLE = later("High Society")
PITCH = later("Bid for luxuries, but do not end up the poorest.")
COMMAND = "bid"
HOUSE_RULES: Mapping[str, tuple[str, str]] = {
    EQUAL_HANDS: (later("Equal hands"), later("everyone gets the same money cards")),
    SHORT_GAME: (later("Short game"), later("only 8 luxuries are auctioned")),
}
EXPLANATIONS: Mapping[StrEnum, str] = {
    SocietyFault.BID_TOO_LOW: later("That is too low. Bid at least {first}, or pass."),
    SocietyFault.BEYOND_MONEY: later("That is more than you have. Your money: {first}."),
    SocietyFault.MUST_PAY: later("The bidding is over. Now choose how to pay."),
    SocietyFault.NOTHING_TO_PAY: later("There is nothing to pay yet."),
    SocietyFault.LIMIT_TOO_LOW: later("That limit is too low. Name at least {first}, or pass."),
    SocietyFault.NO_ORDER: later("You have no limit on this lot."),
    SocietyFault.NO_WAY_SHOWN: later("First press 🔀 to see which cards that would be."),
    SocietyFault.WRONG_PAYMENT: later("You cannot pay with those cards."),
}
NEUTRAL_REFUSAL: str | None = None

board, summary = auction.board, auction.summary
hand, glance, acknowledge = holding.hand, holding.glance, holding.acknowledge
read = typed.read
result, chart = ending.result, ending.chart


def rules(voice: Voice) -> Lines:
    words = voice.words
    typing = [
        "",
        words.say("You can also type any bid:"),
        voice.command(COMMAND, 12),
        words.say("Or give a secret limit, and I bid for you up to it:"),
        voice.command("limit", 20),
    ]
    return [
        words.say(
            "Everyone holds 11 secret money cards. Luxuries worth 1 to 10 points are auctioned "
            "one by one."
        ),
        "",
        words.say(
            "Starting with the banker, bid higher or pass. When all the others have passed, the "
            "last bidder buys."
        ),
        "",
        words.say(
            "Pay with cards that add up exactly: {example}. If you cannot, you overpay and get "
            "no change.",
            example=words.row(8, "=", 5, "+", 3, between="\u00a0"),
        ),
        "",
        words.say(
            "<b>At the end, whoever has the least money is out.</b> Of the rest, the most points "
            "wins; on equal points, the most money."
        ),
        *(typing if voice.takes_commands else []),
    ]


EXTRAS = Extras(
    menu=later("Play High Society"),
    commands={
        COMMAND: later("Bid an amount"),
        "pass": later("Pass in this auction"),
        "limit": later("Bid for me on this lot, up to an amount"),
        "pay": later("Pay with the cards that you name"),
    },
    is_attempt=lambda text: hints_at_number(text) or hints_at_pass(text),
    why_not_now=holding.why_not_now,
    secret_answers=True,
    read_command=typed.read_command,
    brief=later(
        "Outbid the others or pass. The buyer pays with secret money cards, and gets no change. "
        "At the end the poorest is out; of the rest, the most points wins."
    ),
    recap=auction.recap,
    how_far=auction.how_far,
    review=review.lines,
    verdict=review.verdict,
    money=review.money,
    has_styles=True,
    felt=felt.felt,
    beats=beats.beats,
    review_steps=beats.steps,
    hand_needs_board=True,
    warning_in_group=typed.warning_in_group,
    passes=lambda move: isinstance(move, Pass),
    peek=holding.peek,
    menu_buttons=keys.for_the_menu,
    # At seven seats, the richest hand is double the poorest in a third of the deals.
    recommended_from={EQUAL_HANDS: 5},
    commands_in_menu=False,
    guidance=guide.guidance,
    parting_words=guide.parting_words,
)
