"""Someone who plays 1111-9999 alone, by what their chat shows."""

import csv
import io
import re

from tests.support.players import buttons_for, newest_with
from tgbot.games.digits.arithmetic import closest
from tgbot.reception import intents


def deal_on(board):
    """The cards and the target."""
    target = int(re.search(r"🎯\D*(\d+)", board.text)[1])
    cards = tuple(int(re.search(r"\d+", button.text)[0]) for button in board.buttons[0])
    return cards, target


def best_on(board):
    """The closest number, and its difference."""
    cards, target = deal_on(board)
    return (best := closest(cards, target)), abs(best - target)


def lesson_in(chat):
    return newest_with(chat, intents.Play)


def is_result(message):
    return len(message.buttons) < 3 and "🌟" in message.text and buttons_for(message, intents.Open)


def csv_in(message):
    is_csv = message.document and message.document.filename.endswith(".csv")
    return message.document.content.decode("utf-8-sig") if is_csv else None


def rows_in(message):
    """Of a contest's CSV file in English, without the titles."""
    return list(csv.reader(io.StringIO(csv_in(message))))[1:]
