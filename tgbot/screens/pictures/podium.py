"""The picture that ends a game night."""

from tgbot.i18n.words import Words
from tgbot.screens.games import screens_for
from tgbot.screens.names import Named
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.pictures.lettering import drawable, shortened
from tgbot.screens.pictures.palette import BAND, BRONZE, FAINT, FELT, GOLD, INK, SILVER
from tgbot.screens.pictures.results import CROWN, legible
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import scoring

_WIDTH, _HEIGHT, _HEADER, _MARGIN, _STEP = 720, 480, 112, 28, 216
# For each place: how many steps from the middle it stands, its height and its colour.
_PLACES = ((0, 220, GOLD), (-1, 160, SILVER), (1, 110, BRONZE))


def podium_picture(words: Words, competition: Competition) -> str:
    canvas = Canvas(_WIDTH, _HEIGHT, words.language.right_to_left)
    canvas.box(0, 0, _WIDTH, _HEIGHT, FELT)
    canvas.box(0, 0, _WIDTH, _HEADER, BAND)
    canvas.box(0, _HEADER, _WIDTH, 2, GOLD)
    canvas.text(_MARGIN, 42, words.say("Game night"), 36, GOLD)
    canvas.text(
        _WIDTH - _MARGIN, 46, words.say(screens_for(competition.night.game).TITLE), 24, INK, "end"
    )
    canvas.text(
        _MARGIN, 85, shortened(drawable(competition.title), 21, _WIDTH - 2 * _MARGIN), 21, FAINT
    )
    people = [Named(each.user, each.name) for each in competition.entrants]
    names = dict(zip((each.id for each in people), legible(words, people), strict=True))
    for place, entrant in enumerate(scoring.podium(competition)):
        (offset, height, colour), (name, sign) = _PLACES[place], names[entrant.user]
        middle, top = _WIDTH / 2 + offset * (_STEP + 8), _HEIGHT - height
        canvas.box(middle - _STEP / 2, top, _STEP, height + 12, colour, 12)
        canvas.text(middle, top + 52, words.number(place + 1), 56, BAND, "middle")
        name_at = top - 28 - 20 * bool(sign)
        canvas.text(middle, name_at, name, 26, colour, "middle")
        if sign:
            canvas.text(middle, top - 20, sign, 16, FAINT, "middle")
        if place == 0:
            canvas.shape(middle, name_at - 42, CROWN, GOLD)
    return canvas.svg()
