"""Standings, a person's record, and what is stored about them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tgbot.i18n.words import Words
from tgbot.reception.intents import Erase, Show
from tgbot.screens.reviews import history_button
from tgbot.screens.scene import short_names
from tgbot.screens.screen import Lines, Screen, Voice, aside, bold
from tgbot.screens.titles import game_title
from tgbot.tables.ids import UserId
from tgbot.tables.ratings import Finish, Rivalry, Standing, ranked, rating

_TOP_LENGTH = 10
_RIVALS_SHOWN = 30
_MEDALS = ("🥇", "🥈", "🥉")

ByGame = Mapping[str, Mapping[UserId, Standing]]


def _tally(words: Words, standings: Sequence[Standing]) -> str:
    return words.count(
        "{wins} in {n} game",
        "{wins} in {n} games",
        sum(standing.games for standing in standings),
        wins=words.count("{n} win", "{n} wins", sum(standing.wins for standing in standings)),
    )


def top(voice: Voice, by_game: ByGame) -> Screen:
    words = voice.words
    lines: Lines = []
    for game, standings in by_game.items():
        best = [standing for _, standing in ranked(standings)[:_TOP_LENGTH]]
        names = short_names(words, [standing.name for standing in best])
        if best:
            lines += ["", bold(game_title(words, game))]
        for place, (standing, name) in enumerate(zip(best, names, strict=True)):
            sign = _place(words, place)
            score = bold(words.row(rating(standing)))
            wins = words.say("{part} of {whole}", part=standing.wins, whole=standing.games)
            lines.append(words.divided(f"{sign} {words.name(name)}: {score}", f"🏆 {wins}"))
    if lines:
        lines += ["", aside(words, words.say("After each name: the rating, and 🏆 games won"))]
    empty = [words.say("No game has been finished here yet.")]
    week = voice.button(words.say("The last seven days"), Show("week", in_place=True))
    return voice.screen(["🏅 " + bold(words.say("Standings")), *(lines or empty)], [[week]])


def top_of_week(voice: Voice, by_game: ByGame, finishes: Sequence[Finish]) -> Screen:
    """By wins, and then by how few games they took."""
    words = voice.words
    lines: Lines = []
    for game, standings in by_game.items():
        own = [each for each in finishes if each.game == game and each.user in standings]
        games = Counter(each.user for each in own)
        wins = Counter(each.user for each in own if each.won)
        best = sorted(games, key=lambda user: (-wins[user], games[user]))[:_TOP_LENGTH]
        if best:
            lines += ["", bold(game_title(words, game))]
        names = short_names(words, [standings[user].name for user in best])
        for place, (user, name) in enumerate(zip(best, names, strict=True)):
            won = words.say("{part} of {whole}", part=wins[user], whole=games[user])
            lines.append(f"{_place(words, place)} {words.name(name)}: 🏆 {won}")
    empty = [words.say("No game has been finished here in the last seven days.")]
    return voice.screen(
        ["🏅 " + bold(words.say("The last seven days")), *(lines or empty)],
        [[voice.button(words.say("All time"), Show("top", in_place=True))]],
    )


def _place(words: Words, place: int) -> str:
    return _MEDALS[place] if place < len(_MEDALS) else words.number(place + 1) + ")"


def me(
    voice: Voice,
    user: UserId,
    name: str,
    here: ByGame,
    everywhere: Mapping[str, Sequence[Standing]],
    rivals: Sequence[Rivalry] = (),
) -> Screen:
    """A group is told nothing about a person's other groups."""
    words = voice.words
    lines: Lines = []
    for game, standings in here.items():
        own = [standings[user]] if user in standings else []
        counted = own if voice.in_group else everywhere[game]
        if counted:
            lines += ["", bold(game_title(words, game)), _tally(words, counted)]
        if own and voice.in_group:
            lines.append(
                words.say(
                    "Rating {rating}, place {place} of {total}",
                    rating=words.row(rating(own[0])),
                    place=[each for each, _ in ranked(standings)].index(user) + 1,
                    total=len(standings),
                )
            )
    if rivals and not voice.in_group:
        lines += ["", bold(words.say("Against each opponent")), *_rivalries(words, rivals)]
    heading = "📈 " + bold(words.name(name or words.say("Player")))
    empty = [words.say("You have not finished a game yet.")]
    buttons = [history_button(voice)] if lines and not voice.in_group else []
    return voice.screen([heading, *(lines or empty)], [buttons])


def _rivalries(words: Words, rivals: Sequence[Rivalry]) -> Lines:
    shown = rivals[:_RIVALS_SHOWN]
    return [
        # Translators: in how many games you finished ahead of this person, behind, and level.
        words.say(
            "{name}: ahead {ahead}, behind {behind}, level {level}",
            name=words.name(name),
            ahead=rival.ahead,
            behind=rival.behind,
            level=rival.level,
        )
        for rival, name in zip(
            shown, short_names(words, [each.name for each in shown]), strict=True
        )
    ]


def privacy(voice: Voice) -> Screen:
    words = voice.words
    return voice.screen(
        [
            "🔒 " + bold(words.say("Privacy")),
            words.say(
                "I keep your Telegram id and name, your games, wins and rating in each chat, your "
                "language and settings, whether I may write to you, and the groups whose next "
                "game you wait for. I keep none of your messages."
            ),
            "",
            words.say("For games by link or inline, I keep your record against each opponent."),
            words.say(
                "For the subtraction game I keep your weekly progress, level, usual mistakes and "
                "daily streak, and your answers in a contest until it ends."
            ),
            words.say(
                "I keep each game's deal, players, moves and group for 30 days after it ends."
            ),
            "",
            words.say(
                "The button erases all of this for whoever presses it. Your games stay for the "
                "other players, without your name. One that you are playing goes on, but is not "
                "counted for you; a lesson ends."
            ),
            words.say("Daily backups may hold your data for about a week more."),
        ],
        [[voice.button("🗑 " + words.say("Erase my data"), Erase(), "danger")]],
    )
