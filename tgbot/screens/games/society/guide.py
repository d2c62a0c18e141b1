"""What a learner is told in High Society's guided game."""

from tgbot.i18n.words import later
from tgbot.screens.scene import Scene
from tgbot.screens.screen import LEARN, Lines, Panel, bold

_THRIFTY, _SPENDER = 1, 2
# By the number of moves made.
_STEPS = {
    0: later(
        "Luxuries are sold at auction, and each brings ⭐ points. You pay with your secret 💵 "
        "cards. Open the bidding for this vase."
    ),
    3: later(
        "{rival} bids more than you. Raise again! When all the others have passed, the last "
        "bidder buys."
    ),
    5: later("The vase is yours, and the cards that paid for it are gone. Now bid for the island."),
    8: later(
        "To beat {spender}, you would spend all that you have. But at the end the poorest is out, "
        "whatever their points. So pass."
    ),
    9: later(
        "You need not tap for each bid. Give a secret limit: I bid for you up to it, and then pass."
    ),
    13: later(
        "I got the violin for you, for 7. Here is the last lot. You have no small cards left, and "
        "no change is given. Bid all the same."
    ),
    16: later("Nothing in your hand is smaller than the 4, so you overpay."),
}


def guidance(scene: Scene, leaf: int) -> Panel:
    words, step = scene.words, _STEPS[scene.table.stamp.moves]
    told = words.say(step, rival=scene.name(_THRIFTY), spender=scene.name(_SPENDER))
    return Panel([f"{LEARN} {bold(told)}"])


def parting_words(scene: Scene) -> Lines:
    words = scene.words
    moral = words.say(
        "{name} has the most points, but the least money, and so is out. Buy all you can, but "
        "keep more than someone else!",
        name=scene.name(_SPENDER),
    )
    return [
        f"{LEARN} {bold(moral)}",
        words.say(
            "A real game has 16 lots, and you choose every move. In a group, 👁 shows your cards "
            "to you alone, and 💰 pays."
        ),
        words.say("Unlike the boxed game, hands are dealt by chance and a bid is just a number."),
    ]
