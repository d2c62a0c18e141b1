"""What the live page says by itself: of its connection, and on its own controls."""

from tgbot.i18n.words import Words, later
from tgbot.screens.screen import plain

# It stands in the HTML, for a phone on which the script does not load or run.
NO_SCRIPT = later("If the table does not appear, close this page and play in the chat.")

_WORDS = {
    "connecting": later("Connecting…"),
    "slow": later("The connection is slow. Your taps are kept, and I send them once it is back."),
    "offline": later(
        "I cannot reach the live table. I keep trying, and you can play on in the chat."
    ),
    "refused": later("This page cannot be used any longer. Open it again from the chat."),
    "crowded": later("You have too many pages open. Close one, or play in the chat."),
    "back": later("Back to the chat"),
    "tables": later("Your tables"),
    # Translators: a button in the page's heading; keep it to 25 letters.
    "elsewhere": later("Your turn at another table"),
    "newGame": later("A new game"),
    "close": later("Close"),
    "menu": later("Menu"),
    "options": later("Options"),
    "sure": later("Are you sure?"),
    "clock": later("Time left"),
    "history": later("What has happened"),
    "skip": later("Tap to skip"),
    "amount": later("Amount"),
    "less": later("Lower"),
    "more": later("Higher"),
    "exact": later("You can pay that exactly."),
    "dearer": later("It would cost you {cost}: no change is given."),
    "tooLow": later("The least bid is {least}."),
    "short": later("{missing} more is needed."),
    "place": later("Digit {number}"),
    "hint": later("Hint"),
    "undo": later("Undo"),
    "erase": later("Erase"),
    "confirm": later("Confirm"),
    "goOn": later("Go on"),
    "previous": later("Previous"),
    "next": later("Forward"),
    "stepThrough": later("Step through the game"),
    "step": later("{part} of {whole}"),
}


def own_words(words: Words) -> dict[str, str]:
    language = words.language
    said = {name: plain(words.say(text)) for name, text in _WORDS.items()}
    return said | {"dir": "rtl" if language.right_to_left else "ltr", "numerals": language.digits}
