"""Tables with no group: links and inline results."""

from tgbot.i18n.words import Words
from tgbot.reception.intents import Accept, Invite, OpenHere, Show
from tgbot.screens.games import SCREENS, screens_for
from tgbot.screens.names import named
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Screen, Voice, bold
from tgbot.screens.titles import game_heading, game_title
from tgbot.tables.ids import TableId

_PAYLOAD_SIGN = "t"
_ID_LENGTH = 8


def link_of(scene: Scene) -> str:
    return scene.voice.start_link(f"{_PAYLOAD_SIGN}{scene.table.id}{scene.table.invitation}")


def read_payload(payload: str, sign: str = _PAYLOAD_SIGN) -> tuple[TableId, str]:
    """The table and the code that a link's payload would name."""
    rest = payload[1:] if payload.startswith(sign) else ""
    return TableId(rest[:_ID_LENGTH]), rest[_ID_LENGTH:]


def share_button(scene: Scene) -> Button:
    words = scene.words
    text = words.say("Come and play with me!")
    return scene.voice.share(words.say("Share the link"), link_of(scene), text)


def friends_button(voice: Voice, label: str = "") -> Button:
    return voice.button("🔗 " + (label or voice.words.say("Play with friends")), Show("invite"))


def choice(voice: Voice) -> Screen:
    words = voice.words
    advice = words.say("Choose a game, and I give you a link for your friends. No group is needed.")
    inline = words.say("Or play inside any chat: type {bot} there.", bot=words.row(f"@{voice.bot}"))
    games = [[voice.button(game_title(words, game), Invite(game))] for game in SCREENS]
    return voice.screen(["🔗 " + advice, "", inline], games)


def to_a_rematch(words: Words, inviter: str) -> str:
    return words.say("{name} invites you to a rematch.", name=inviter)


def rematch(voice: Voice, game: str, name: str, table: TableId, code: str) -> Screen:
    words = voice.words
    text = to_a_rematch(words, named(words, name))
    join = voice.button("🙋 " + words.say("Join"), Accept(table, code), "primary")
    return voice.screen([bold(game_title(words, game)), text], [[join]])


def open_here_button(voice: Voice, game: str) -> Button:
    intent = OpenHere(game, voice.words.language.code)
    return voice.button("🙋 " + voice.words.say("Join"), intent, "primary")


def offer(voice: Voice, game: str) -> Screen:
    """An inline message before anyone has pressed it."""
    words = voice.words
    lines = [game_heading(words, game), words.say(screens_for(game).PITCH), ""]
    advice = "💡 " + words.say("Press Join to take a seat. The game is played right here.")
    return voice.screen([*lines, advice], [[open_here_button(voice, game)]])
