"""High Society's moves as people type them."""

import re

from tgbot.games.society.model import (
    Bid,
    Hand,
    Limit,
    Move,
    Pass,
    Pay,
)
from tgbot.i18n.loose_reading import (
    is_plain_pass,
    read_amount,
    tidied,
)
from tgbot.i18n.reading import LONGEST_TYPED, Unreadable, read_number
from tgbot.i18n.words import later


def read(text: str, hand: Hand) -> Move | Unreadable:
    if is_plain_pass(text):
        return Pass(ahead=True)
    return _read_payment(text) if hand.ways or "+" in text.strip(" +") else _read_bid(text)


def _read_bid(text: str) -> Move | Unreadable:
    amount = read_amount(text)
    return amount if isinstance(amount, Unreadable) else Bid(amount)


def _read_payment(text: str) -> Move | Unreadable:
    if len(text) > LONGEST_TYPED:
        return Unreadable.TOO_LONG
    cards = []
    for part in re.split(r"[\s+,،]+", tidied(text).partition("=")[0].strip()):
        if isinstance(card := read_number(part), Unreadable):
            return card
        cards.append(card)
    return Pay(tuple(sorted(cards, reverse=True)))


def read_command(name: str, text: str, hand: Hand) -> Move | Unreadable:
    if name == "pay":
        return _read_payment(text)
    if name == "pass" or is_plain_pass(text):
        return Pass(ahead=True)
    bid = _read_bid(text)
    return Limit(bid.amount) if name == "limit" and isinstance(bid, Bid) else bid


def warning_in_group(move: Move) -> str | None:
    if not isinstance(move, Limit):
        return None
    return later(
        "Everyone can read a limit typed here. For a secret one, use the buttons or write to me "
        "in private."
    )
