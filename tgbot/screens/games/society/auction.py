"""High Society's board."""

from functools import lru_cache

from tgbot.games.society.model import (
    LUXURY_POINTS,
    Call,
    PaySuggested,
    Player,
    Sale,
    View,
)
from tgbot.i18n.words import Words, later
from tgbot.screens.games.society import keys
from tgbot.screens.games.society.parts import (
    end_is_near,
    lot_lines,
    name_of,
    sign_of,
    sum_of,
    warning,
)
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Lines, Panel, aside, bold


def board(scene: Scene, view: View) -> Panel:
    words = scene.words
    assert view.turn is not None
    calls = {call.seat: call for call in view.calls}
    lines: Lines = [
        scene.name(seat) + _standing(words, player, seat == view.banker, calls.get(seat))
        for seat, player in enumerate(view.players)
    ]
    if view.number == 1:
        lines.append(aside(words, words.say("⭐ points · 🃏 money cards · 🏦 banker")))
    lines.append(warning(words) if view.number == 1 or end_is_near(view) else None)
    lines += ["", *lot_lines(words, view), _highest(scene, view)]
    if not view.paying:
        prompt = scene.prompt(view.turn, later("{name}, bid or pass?"))
        return Panel([*lines, prompt], keys.bidding(scene, view))
    if scene.with_hand and scene.awaits_reader:
        # The hand below asks for the payment.
        return Panel(lines)
    prompt = scene.prompt(view.turn, later("{name}, it is yours! Pay {price}."), price=view.price)
    pay = scene.move_button("💰 " + words.say("Pay the suggested way"), PaySuggested(), "success")
    return Panel([*lines, prompt], [[pay], [keys.always_pay(scene)]])


@lru_cache(maxsize=4096)
def _standing(words: Words, player: Player, is_banker: bool, call: Call | None) -> str:
    # A Persian zero is only a dot, and would be lost against a sign.
    gap = " " * words.language.right_to_left
    money = words.say("no money") if player.broke else f"🃏{gap}{words.number(player.card_count)}"
    if call is None:
        said = "🏦" if is_banker else ""
    elif call.amount is None:
        said = ("⏰ " if call.timed_out else "✖️ ") + words.say("pass")
    else:
        # Translators: after a player's name, what they last bid; keep it short.
        said = words.say("bid {amount}", amount=call.amount)
    return f": ⭐{gap}{words.number(player.points)} {money} {said}".rstrip()


def _highest(scene: Scene, view: View) -> str:
    words = scene.words
    if view.highest is None:
        return "🔨 " + words.say("No bids yet")
    amount, name = bold(words.number(view.price)), scene.name(view.highest.seat)
    return "🔨 " + words.say("Highest bid: {amount}, {name}", amount=amount, name=name)


def summary(scene: Scene, view: View, event: Sale) -> Lines:
    words, sale = scene.words, event
    lot = f"{sign_of(sale.luxury)} {name_of(words, sale.luxury)}"
    if sale.buyer is None:
        return [lot, words.say("Nobody bids, so the lot is withdrawn.")]
    if sum(sale.paid) > sale.price:
        paid = words.say("Paid with {cards}, no change given", cards=sum_of(words, sale.paid))
    else:
        paid = words.say("Paid with {cards}", cards=sum_of(words, sale.paid))
    bought = words.say("{name} buys for {price}", name=scene.name(sale.buyer), price=sale.price)
    return [lot, "🔨 " + bought, "💵 " + paid]


def recap(scene: Scene, view: View) -> Lines:
    """The last sale, and folded away under it the earlier ones, newest first."""
    if not view.sales:
        return []
    earlier = (
        _in_short(scene.words, sale, None if sale.buyer is None else scene.name(sale.buyer))
        for sale in view.sales[-2::-1]
    )
    return [*summary(scene, view, view.sales[-1]), *earlier]


@lru_cache(maxsize=16384)
def _in_short(words: Words, sale: Sale, buyer: str | None) -> str:
    lot = f"{sign_of(sale.luxury)} ⭐{words.number(LUXURY_POINTS[sale.luxury])}"
    if buyer is None:
        return words.divided(lot, words.say("withdrawn"))
    return words.divided(
        lot, f"{buyer}: {words.number(sale.price)}", "💵 " + sum_of(words, sale.paid)
    )
