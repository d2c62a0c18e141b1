"""Playing through the stand-in as people do: by what the chat shows, and by buttons alone."""

import re
from random import Random

from tgbot.reception import intents

# A release sends the older button.
REMATCH = intents.Rematch | intents.RematchHere


def intent_of(button):
    return intents.read_button(button.data) if button.data else None


def buttons_for(message, kind, **fields):
    """The message's buttons that ask for this kind of thing, with these values."""
    return [
        button
        for row in message.buttons
        for button in row
        if isinstance(intent := intent_of(button), kind)
        and all(getattr(intent, name) == value for name, value in fields.items())
    ]


def move_buttons(message, tag):
    return [each for each in buttons_for(message, intents.Play) if intent_of(each).move[0] == tag]


def newest_with(chat, kind, topic=None, **fields):
    """The bot's last message in a chat or topic that has such a button."""
    in_topic = (message for message in reversed(chat.messages) if message.topic == topic)
    return next((message for message in in_topic if buttons_for(message, kind, **fields)), None)


def mover_on(telegram, board):
    """The person whom a board asks to move. A computer is not mentioned."""
    if board.chat.kind == "private":
        return board.chat.members[0]
    for entity in board.entities:
        if entity["type"] == "text_mention":
            return telegram.people[entity["user"]["id"]]
        if entity.get("url", "").startswith("tg://user?id="):
            return telegram.people[int(entity["url"].partition("=")[2])]
    return None


def moment_of(board):
    play = intent_of(buttons_for(board, intents.Play)[0])
    return play.table, play.page, play.moves


def choose_order(board, chance):
    """A limit, a pass, their withdrawal or a standing payment, where the game has them."""
    orders = [button for tag in "lxway" for button in move_buttons(board, tag)]
    return chance.sample(orders, min(1, len(orders)))


def choose_presses(board, chance):
    """The buttons of one turn, in order. A bid may prove to be beyond the presser's money."""
    if cards := move_buttons(board, "c"):
        confirm = move_buttons(board, "k") or move_buttons(board, "n")
        return [*chance.sample(cards, len(cards)), *confirm]
    if payment := move_buttons(board, "s") or move_buttons(board, "p"):
        return payment[:1]
    if keys := move_buttons(board, "o"):
        return [chance.choice(keys), *move_buttons(board, "k")]
    if go_on := move_buttons(board, "g"):
        return go_on
    bids = move_buttons(board, "b")[:5]
    # A guided game offers only one kind of move.
    otherwise = move_buttons(board, "x") or buttons_for(board, intents.Play)[:1]
    return [chance.choice(bids)] if chance.random() >= 0.5 and bids else otherwise


async def play_to_result(telegram, chat, topic=None, seed=0, turns=None, patience=30):
    """Play everyone's turns on the board. Returns the result, or None after so many `turns`."""
    chance = Random(seed)
    earlier_result = newest_with(chat, REMATCH, topic)
    played = None

    def result():
        newest = newest_with(chat, REMATCH, topic)
        return newest if newest is not earlier_result else None

    def fresh_board():
        board = newest_with(chat, intents.Play, topic)
        return board if board and mover_on(telegram, board) and played != moment_of(board) else None

    while turns is None or turns > 0:
        board = await telegram.until(lambda: result() or fresh_board(), patience, chat)
        if result():
            return board
        person, played = mover_on(telegram, board), moment_of(board)
        presses = choose_presses(board, chance)
        # Refused if the bid stood, since the presser has then moved already.
        fallback = move_buttons(board, "x") if presses[0] in move_buttons(board, "b") else []
        if move_buttons(board, "o"):
            # A wrong answer leaves the moment as it is.
            played = None
        for button in presses + fallback:
            await telegram.press(person, board, button).answered(patience)
        turns = turns and turns - 1
    return None


def link_in(lobby):
    """The payload of the link that a lobby shows."""
    return re.search(r"\?start=([\w-]+)", lobby.text, re.ASCII)[1]


def asks(message, person):
    """Whether a message of their own tells this person to act."""
    prompts = [line for line in message.text.splitlines() if "👉" in line]
    return any(person.name in line for line in prompts) or bool(move_buttons(message, "p"))


def right_answer(message):
    """To a guide's question, if it asks one. The right answer leads furthest."""
    answers = buttons_for(message, intents.Browse)
    return max(answers, key=lambda answer: intent_of(answer).leaf, default=None)
