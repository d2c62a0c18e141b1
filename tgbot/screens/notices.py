"""Short sentences that fit a pop-up: why something was refused, and that something was done."""

from collections.abc import Mapping
from enum import StrEnum

from tgbot.games.interface import Fault, Refusal
from tgbot.i18n.reading import Unreadable
from tgbot.i18n.words import Words, later
from tgbot.reception.outcomes import Denial
from tgbot.screens.games import screens_for
from tgbot.tables.competitions.model import CompetitionFault
from tgbot.tables.competitions.nights.model import NightFault
from tgbot.tables.faults import TableFault

GAME_IS_OVER = later("The game is over.")

_EXPLANATIONS: Mapping[StrEnum, str] = {
    Fault.GAME_OVER: GAME_IS_OVER,
    Fault.NOT_YOUR_TURN: later("It is not your turn yet."),
    TableFault.GONE: later("This game has ended. You can start a new one."),
    TableFault.NO_TABLE: later("No table is open here. Start a game first."),
    TableFault.PLACE_TAKEN: later("A table is already open here."),
    TableFault.CHAT_FULL: later(
        "This group has as many tables as it may: {first}. Let one finish."
    ),
    TableFault.PERSON_BUSY: later(
        "You sit at as many tables as you may: {first}. Leave one first."
    ),
    TableFault.ALREADY_SEATED: later("You are already at this table."),
    TableFault.BARRED: later("You have been removed from this table."),
    TableFault.BUSY: later("I am very busy just now. Try again in a few minutes."),
    TableFault.DRAINING: later(
        "I am about to be updated, so I open no new tables just now. Try again in a few minutes."
    ),
    TableFault.HOST_ONLY: later("Only the host of this table can do that."),
    TableFault.NOT_INVITED: later(
        "This link leads to no table. It may be withdrawn, too old or mistyped."
    ),
    TableFault.TABLE_FULL: later("Every seat is taken."),
    TableFault.ALREADY_BEGUN: later("This game has already begun."),
    TableFault.NOT_BEGUN: later("The game has not begun yet."),
    TableFault.NOT_SEATED: later("You have no seat at this table."),
    TableFault.NO_COMPUTER: later("No computer sits at this table."),
    TableFault.OLD_PAGE: later("The game has moved on. Use the newest board."),
    TableFault.ALREADY_MOVED: later("Your move is already made. The board will catch up."),
    TableFault.OTHER_GAME: later("That move belongs to another game."),
    TableFault.ALREADY_VOTED: later("You have already asked to stop. It is up to the others now."),
    TableFault.ADMINS_ONLY: later("Only an admin of this group can do that."),
    TableFault.TARGET_NOT_SEATED: later("That person has no seat at this table."),
    TableFault.TOO_LATE_TO_UNDO: later("That can no longer be undone."),
    TableFault.UNDONE_ALREADY: later("All is as it was. There is nothing more to undo."),
    TableFault.NOT_YOURS_TO_UNDO: later("Only whoever sent that command can undo it."),
    TableFault.OVERTAKEN: later("Not so fast, please. Try again in a moment."),
    TableFault.OFF_SCRIPT: later("In this guided game, make one of the moves on the buttons."),
    TableFault.ON_BREAK: later("We are on a break, and the clock stands still."),
    TableFault.NO_BREAK: later("The break is already over."),
    TableFault.BREAK_ASKED: later("You have already asked for a break. It is up to the others."),
    TableFault.PART_OF_A_NIGHT: later(
        "Other tables wait for this one, so it takes no break and is not stopped. You can leave it."
    ),
    TableFault.KEPT_FOR_FINAL: later("The board here is kept for the final of the game night."),
    NightFault.IS_OPEN: later(
        "A game night is already open here. Its organiser or an admin can change or end it."
    ),
    NightFault.IS_OVER: later("This game night is over, or I cannot find it."),
    NightFault.IS_FULL: later("This game night has as many players as it can take."),
    NightFault.HAS_BEGUN: later("The game night has already begun."),
    NightFault.NO_ROUND_LEFT: later(
        "No round is left to join. You can watch the final in the group."
    ),
    NightFault.NOT_ENTERED: later("You are not on the list for this game night."),
    NightFault.TARGET_NOT_ENTERED: later("That person is not on the list for this game night."),
    NightFault.STRUCK_OFF: later("An admin has removed you from this game night."),
    NightFault.ORGANISER_ONLY: later("Only the organiser or an admin can do that."),
    NightFault.OF_A_GROUP: later("This game night is for the members of its group."),
    NightFault.TIME_HAS_PASSED: later("That time has passed. Choose a later one."),
    NightFault.TIME_TOO_FAR: later("A game night can be set up to four weeks ahead."),
    NightFault.HAS_NO_TIME: later("First give the game night a day and a time."),
    TableFault.NOT_ALLOWED: later("That cannot be done now."),
    Unreadable.MISSING: later("Write the number after the command."),
    Unreadable.TOO_LONG: later("That is far too long for a number in this game."),
    Unreadable.NEGATIVE: later("The number cannot be negative."),
    Unreadable.NOT_WHOLE: later("Only whole numbers count."),
    Unreadable.NOT_A_NUMBER: later("I cannot read that as a number. Use plain digits."),
}

NOT_CONFIRMED = later(
    "I cannot tell yet whether that was saved. Watch the board, and press again if it does not "
    "change."
)
TOO_FAST = later("Not so fast, please. Try again in a moment.")
UNKNOWN_BUTTON = later("I do not know this button. Use the newest message.")
ADMINS_ONLY = _EXPLANATIONS[TableFault.ADMINS_ONLY]
YOU_ARE_STRUCK_OFF = _EXPLANATIONS[NightFault.STRUCK_OFF]
REMOVED = _EXPLANATIONS[TableFault.BARRED]
ON_BREAK = _EXPLANATIONS[TableFault.ON_BREAK]
BREAK_OVER = later("The game goes on!")
NOT_DONE = _EXPLANATIONS[TableFault.NOT_ALLOWED]
ADMINS_UNKNOWN = later("I could not check who the admins are. Try again in a moment.")
USE_THE_BUTTON = later("You are writing on behalf of a chat. Use the button, so I know who plays.")
GROUPS_ONLY = later("That works in a group. Here you can play against computers.")
UNKNOWN_LANGUAGE = later("I do not know that language. Choose one of these.")
UNKNOWN_LEVEL = later("Choose how well the computer should play.")
WHICH_TABLE = later("A reply to a table's message goes straight to that table.")
OPEN_PRIVATE_CHAT = later(
    "If you have not yet pressed Start in our private chat, do so: only then can I write to you."
)
UNKNOWN_GAME = later("I do not know that game. Choose one of these.")
NOT_THE_BOARD = later(
    "That was a reply to another message, so it is no move. Reply to the newest board or hand."
)
REPLY_TO_NO_TABLE = later("The message that you replied to is not the board of an open table.")
USE_ITS_BUTTONS = later("That table takes no typed commands. Use its buttons.")
ONE_HAS_ENDED = later("You are no longer at the table that you last saw.")
REMOVED_FROM_ONE = later("You have been removed from one of your tables.")
COMMAND_FIRST = later("To use a command, put it at the start of the message.")
EDIT_IGNORED = later("An edit makes no move, and takes none back. Send a new message.")
FORWARD_IGNORED = later("A forwarded message is no move. Type it yourself.")
SECOND_TAP = later("That looked like a double tap, so I let it go. Tap again if you meant it.")
NOT_YOUR_QUESTION = later("This question is for someone else.")
TABLE_SET_ASIDE = later(
    "Sorry, this game cannot go on just now. It is kept, and resumes once the fault is mended. "
    "Meanwhile you can start another."
)
NEWER_RECORD = later("I am being updated and cannot do that just now. Try again a little later.")
MEMBERS_UNKNOWN = later("I could not check who is in the group. Try again in a moment.")
NOT_IN_GROUP = later("This table belongs to a group that you are not in.")
REMATCH_IN_CHAT = later("Ask for the rematch in the chat where this game was played.")
JOIN_IN_CHAT = later(
    "Join in the chat first: from here I cannot tell that you are in it. Press 🙋 there, and then "
    "open this page again."
)
FINISH_THIS_FIRST = later(
    "You already have a game with computers. To begin another, finish it, or stop it under ☰."
)
REMATCH_HAS_NO_SEAT = later("There is no seat left here. You can watch, or take another table.")
PLACE_IS_LOST = later("That cannot be undone: another table has been opened in its place.")

UNDONE = later("That is undone.")
PRESS_AGAIN = later("Are you sure? If so, press the same button once more.")
UNSEATED = later("That player has lost their seat.")
INVITE_IN_PRIVATE = later("Links are made in our private chat. Here you can simply open a table.")
BLOCKED = later("This bot is not available to you.")
WOUND_BACK = later(
    "After a fault, this game was wound back to an earlier moment. Play goes on from the new board."
)
IN_PRIVATE = later("That is for your eyes alone. Open our private chat.")
NOTHING_TO_REVIEW = later("You have finished no game in the last 30 days.")
NO_LOG = later("I no longer have the moves of that game.")
ONLY_PLAYERS_REVIEW = later("Only those who played a game can open its review.")
NOT_PLAYED_OUT = later("Only a game that was played to its end has a review.")
REVIEWING = later("I am going over the game. That takes a few seconds.")
REVIEW_UNDER_WAY = later("I am busy with a review. Ask again in a moment.")
REVIEW_FAILED = later("I could not make the review. Try again later.")
ALONE_IN_PRIVATE = later("That is played alone, in our private chat.")
DAILY_IS_DONE = later("You have had today's puzzle. The next one comes tomorrow.")
CONTEST_IS_OPEN = later("A contest is already open here. Its opener can end it.")
CONTEST_IS_OVER = later("This contest is over, or the link is mistyped.")
CONTEST_IS_FULL = later("This contest is full.")
CONTEST_HAS_BEGUN = later("Someone has begun already, so that can no longer change.")
CONTEST_IS_DONE = later("You have taken part in this contest already.")
CONTEST_IS_A_GROUPS = later(
    "This contest is for the members of its group. If you are one, press “Take part” there. "
    "If not, ask its opener to open it to others."
)
CONTEST_IS_UNSETTLED = later("The pupils' results are being gathered. Try again in a moment.")
CONTEST_SIZES = later("A contest has from 1 to 20 deals.")
REPORTS_WAIT = later(
    "The reports of your earlier contests are waiting. Get them in our private chat first."
)
OPENER_ONLY = later("Only whoever opened the contest can do that.")
NIGHT_IS_STOPPED = later("The game night was stopped.")
NIGHTS_ARE_FOR_GROUPS = later(
    "A game night is held in a group. Add me to one, and ask for it there."
)
LEFT_THE_NIGHT = later("You have left the game night. To take part again, press 🙋.")
OUT_OF_THE_NIGHT = later("You are not on the list now. To take part, press 🙋.")
STRUCK_OFF = later("That player is out of this game night, and cannot join it again.")
JOIN_IN_PRIVATE = later("To join the game night, open our private chat by this button.")
ANOTHER_TABLE = later("There is room for you at another table, played in private chats.")
ANOTHER_TABLE_BELOW = later("There is room for you at another table. Press the button below.")
SEATED_IN_PRIVATE = later("You have a seat. The table is in our private chat.")
JOINED = later("You have a seat.")
LEFT = later("You have left this table.")
WELCOME_BACK = later("Welcome back! The seat is yours again.")
COMPUTER_ADDED = later("A computer player takes a seat.")
COMPUTER_REMOVED = later("A computer player leaves.")
BEGUN = later("The game begins!")
STOPPED = later("This game was stopped.")
HAND_SENT = later("Your hand is in the private chat.")
HAND_WILL_COME = later("All set. Your hand will arrive here when the game begins.")
PLEASE_CONFIRM = later("Please confirm in the new message below.")
NOTHING_CHANGED = later("All right, nothing changes.")
LOBBY_IS_OPEN = later("A table is open right now. You can join it.")
CAN_WRITE_NOW = later("All set. I will tell you here when the next table opens.")
SAVED = later("Saved.")
WILL_NOTIFY = later("I will tell you in private when the next table opens here.")
ERASED = later("Your data is erased.")

_DENIALS: dict[StrEnum, str] = {
    Denial.BLOCKED: BLOCKED,
    Denial.TOO_FAST: TOO_FAST,
    Denial.SECOND_TAP: SECOND_TAP,
    Denial.CATCHING_UP: later("The game has moved on. The board will catch up."),
    Denial.UNKNOWN_BUTTON: UNKNOWN_BUTTON,
    Denial.NOT_CONFIRMED: NOT_CONFIRMED,
    Denial.TABLE_SET_ASIDE: TABLE_SET_ASIDE,
    Denial.NEWER_RECORD: NEWER_RECORD,
    Denial.ADMINS_UNKNOWN: ADMINS_UNKNOWN,
    Denial.MEMBERS_UNKNOWN: MEMBERS_UNKNOWN,
    Denial.NOT_IN_GROUP: NOT_IN_GROUP,
    Denial.REMATCH_IN_CHAT: REMATCH_IN_CHAT,
    Denial.NOT_THE_BOARD: NOT_THE_BOARD,
    Denial.USE_ITS_BUTTONS: USE_ITS_BUTTONS,
    Denial.PLAYED_IN_PRIVATE: later("Your table is in our private chat. Make your move there."),
    Denial.NOTHING_TO_REVIEW: NOTHING_TO_REVIEW,
    Denial.NO_LOG: NO_LOG,
    Denial.ONLY_PLAYERS_REVIEW: ONLY_PLAYERS_REVIEW,
    Denial.NOT_PLAYED_OUT: NOT_PLAYED_OUT,
    Denial.REVIEW_UNDER_WAY: REVIEW_UNDER_WAY,
    Denial.REVIEW_FAILED: REVIEW_FAILED,
    Denial.DAILY_IS_DONE: DAILY_IS_DONE,
    Denial.CONTEST_IS_DONE: CONTEST_IS_DONE,
    Denial.REPORTS_WAIT: REPORTS_WAIT,
    CompetitionFault.PLACE_TAKEN: CONTEST_IS_OPEN,
    CompetitionFault.OVER: CONTEST_IS_OVER,
    CompetitionFault.FULL: CONTEST_IS_FULL,
    CompetitionFault.HAS_BEGUN: CONTEST_HAS_BEGUN,
    CompetitionFault.OPENER_ONLY: OPENER_ONLY,
    CompetitionFault.MEMBERS_ONLY: CONTEST_IS_A_GROUPS,
    CompetitionFault.UNSETTLED: CONTEST_IS_UNSETTLED,
}


def answers_are_private(words: Words) -> str:
    return words.say(
        "If a typed move does not show on the board, I say why in private, and under 👁."
    )


def players_wanted(words: Words, missing: int) -> str:
    return words.count(
        "{n} more player must join before it can begin.",
        "{n} more players must join before it can begin.",
        missing,
    )


def explain(words: Words, refusal: Refusal, game: str | None = None) -> str:
    if refusal.reason is TableFault.TOO_FEW:
        return words.count(
            "{n} more player is needed. A 🤖 button adds a computer player.",
            "{n} more players are needed. A 🤖 button adds a computer player.",
            refusal.numbers[0],
        )
    if refusal.reason is NightFault.TOO_FEW_JOINED:
        return players_wanted(words, refusal.numbers[0])
    if isinstance(refusal.reason, Denial | CompetitionFault):
        return words.say(_DENIALS[refusal.reason])
    template = (
        _EXPLANATIONS.get(refusal.reason) or screens_for(game or "").EXPLANATIONS[refusal.reason]
    )
    return words.say(template, **dict(zip(("first", "second"), refusal.numbers, strict=False)))
