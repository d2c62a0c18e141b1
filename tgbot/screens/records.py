"""Standings, a person's record, and what is stored about them."""

from collections.abc import Mapping, Sequence
from itertools import islice

from tgbot.games.lessons import Progress
from tgbot.i18n.words import Words
from tgbot.reception.intents import Erase, Show
from tgbot.screens.games import practice
from tgbot.screens.names import Named, labels, named
from tgbot.screens.reviews import history_button
from tgbot.screens.screen import Button, Lines, Screen, Voice, aside, bold
from tgbot.screens.signs import MEDALS
from tgbot.screens.titles import game_title
from tgbot.tables.ids import UserId
from tgbot.tables.lessons import Learning
from tgbot.tables.ratings import Finish, Rivalry, Standing, ranked, ranked_by_wins, rating

_TOP_LENGTH = 10
_RIVALS_SHOWN = 30

ByGame = Mapping[str, Mapping[UserId, Standing]]


def _tally(words: Words, standings: Sequence[Standing]) -> str:
    return words.count(
        "{wins} in {n} game",
        "{wins} in {n} games",
        sum(standing.games for standing in standings),
        wins=words.count("{n} win", "{n} wins", sum(standing.wins for standing in standings)),
    )


def top(voice: Voice, by_game: ByGame) -> Screen:
    words, names = voice.words, _labels(voice.words, by_game)
    lines: Lines = []
    for game, standings in by_game.items():
        if standings:
            lines += ["", bold(game_title(words, game))]
        for user, place in islice(ranked(standings).items(), _TOP_LENGTH):
            own = standings[user]
            rated = (
                f"{_place(words, place, own.wins)} {names[user]}: {bold(words.row(rating(own)))}"
            )
            lines.append(words.divided(rated, _won(words, own.wins, own.games)))
    if lines:
        lines += ["", aside(words, words.say("After each name: the rating, and 🏆 games won"))]
    empty = [words.say("No game has been finished here yet.")]
    week = voice.button(words.say("The last seven days"), Show("week", in_place=True))
    return voice.screen(
        ["🏅 " + bold(words.say("Standings")), *(lines or empty)], [[week], [record_button(voice)]]
    )


def top_of_week(voice: Voice, by_game: ByGame, finishes: Sequence[Finish]) -> Screen:
    words, names = voice.words, _labels(voice.words, by_game)
    lines: Lines = []
    for game, standings in by_game.items():
        of_game = [each for each in finishes if each.game == game and each.user in standings]
        if of_game:
            lines += ["", bold(game_title(words, game))]
        for user, place in islice(ranked_by_wins(of_game).items(), _TOP_LENGTH):
            won = [each.won for each in of_game if each.user == user]
            sign = _place(words, place, sum(won))
            lines.append(f"{sign} {names[user]}: {_won(words, sum(won), len(won))}")
    empty = [words.say("No game has been finished here in the last seven days.")]
    return voice.screen(
        ["🏅 " + bold(words.say("The last seven days")), *(lines or empty)],
        [[voice.button(words.say("All time"), Show("top", in_place=True))]],
    )


def record_button(voice: Voice) -> Button:
    return voice.button("📈 " + voice.words.say("My record"), Show("me"))


def _labels(words: Words, by_game: ByGame) -> dict[UserId, str]:
    names = {user: each.name for standings in by_game.values() for user, each in standings.items()}
    shown = labels(words, [Named(*each) for each in names.items()])
    return dict(zip(names, map(words.name, shown), strict=True))


def _won(words: Words, wins: int, games: int) -> str:
    return "🏆 " + words.say("{part} of {whole}", part=wins, whole=games)


def _place(words: Words, place: int, wins: int) -> str:
    """A medal takes a win."""
    return MEDALS[place] if wins and place < len(MEDALS) else words.number(place + 1) + ")"


def me(
    voice: Voice,
    user: UserId,
    name: str,
    here: ByGame,
    everywhere: Mapping[str, Sequence[Standing]],
    rivals: Sequence[Rivalry] = (),
    learning: Learning | None = None,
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
                    place=ranked(standings)[user] + 1,
                    total=len(standings),
                )
            )
    if rivals and not voice.in_group:
        lines += [
            "",
            bold(words.say("How often you finished ahead of each opponent")),
            *_rivalries(words, rivals),
        ]
    heading = "📈 " + bold(_labels(words, here).get(user) or named(words, name))
    buttons = [history_button(voice)] if lines and not voice.in_group else []
    if learning and learning.weeks:
        lines += ["", *_lessons(words, learning)]
    empty = (
        words.say("You have not finished a game in this group yet.")
        if voice.in_group
        else words.say("You have not finished a game yet.")
    )
    return voice.screen([heading, *(lines or [empty])], [buttons])


def _lessons(words: Words, learning: Learning) -> Lines:
    done = sum((progress for _, progress in learning.weeks), Progress())
    return [
        bold(words.say("Subtraction")),
        "🃏 " + words.count("Level: {n} card", "Level: {n} cards", learning.cards),
        practice.streak(words, learning.streak) if learning.streak else None,
        words.say("Deals in the last 12 weeks: {number}", number=done.deals),
        *practice.successes(words, done),
    ]


def _rivalries(words: Words, rivals: Sequence[Rivalry]) -> Lines:
    shown = rivals[:_RIVALS_SHOWN]
    return [
        # Translators: in how many games you finished ahead of this person, behind, and level.
        # None of these is a win or a loss: a third player may have won.
        words.say(
            "{name}: ahead {ahead}, behind {behind}, level {level}",
            name=words.name(name),
            ahead=rival.ahead,
            behind=rival.behind,
            level=rival.level,
        )
        for rival, name in zip(
            shown, labels(words, [Named(each.user, each.name) for each in shown]), strict=True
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
                "daily streak, and your answers in a contest until 30 days after it ends."
            ),
            words.say(
                "For a game night I keep who joined and their results until 30 days after it ends, "
                "who came last time, and whether you want reminders."
            ),
            words.say(
                "I keep each game's deal, players, moves and group for 30 days after it ends."
            ),
            "",
            words.say(
                "The button erases all of this for whoever presses it. Your games stay for the "
                "other players, without your name. One that you are playing goes on, but is not "
                "counted for you; a lesson ends, and a contest cannot be entered again."
            ),
            words.say("Daily backups may hold your data for about a week more."),
        ],
        [[voice.button("🗑 " + words.say("Erase my data"), Erase(), "danger")]],
    )
