"""The screens that belong to a chat rather than a table: help, languages, games and rules."""

from tgbot.games import LESSON
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import Words, later, words_in
from tgbot.reception.intents import Learn, Open, SetLanguage, Show
from tgbot.screens.games import SCREENS, extras_of, screens_for
from tgbot.screens.invitations import friends_button
from tgbot.screens.screen import LEARN, Button, Lines, Rows, Screen, Style, Voice, bold, plain
from tgbot.screens.signs import NIGHT
from tgbot.screens.titles import game_heading, game_name, game_title
from tgbot.tables.guides import guide_to

# In the order of /help and of Telegram's menu. `commands` adds the games' own.
COMMANDS = {
    "play": later("Start a game"),
    "learn": later("Learn a game in three minutes"),
    "invite": later("Play with friends by a link"),
    "practice": later("Practise subtraction alone"),
    "daily": later("Today's puzzle"),
    "night": later("A game night: many tables, one winner"),
    "contest": later("A contest for a class or a family"),
    "join": later("Take a seat"),
    "computer": later("Seat a computer player"),
    "begin": later("Begin the game"),
    "hand": later("Send my hand again"),
    "board": later("Show the board again"),
    "leave": later("Give up my seat"),
    "stop": later("Stop the game"),
    "rules": later("Read the rules"),
    "lang": later("Choose the language"),
    "settings": later("Turn time and house rules"),
    "notify": later("Tell me when the next table opens"),
    "top": later("See the standings"),
    "me": later("See my record"),
    "review": later("Go over my last game"),
    "history": later("My games of the last 30 days"),
    "privacy": later("What is stored about me"),
    "help": later("All that I can do"),
}

LEARN_PAYLOAD = "learn"
LANGUAGE_SET = later("From now on I speak English here.")


def _introduction(voice: Voice) -> Lines:
    words = voice.words
    return ["👋 " + words.say("Hello! I host card games."), "", *_pitches(words)]


def _pitches(words: Words) -> Lines:
    lines: Lines = []
    for game, screens in SCREENS.items():
        lines += [game_heading(words, game), words.say(screens.PITCH), ""]
    return lines


def language_buttons(voice: Voice, at_table: bool = False) -> list[Button]:
    return [
        Voice(words_in(code), voice.bot, voice.in_group).button(
            language.own_name, SetLanguage(code, at_table)
        )
        for code, language in LANGUAGES.items()
    ]


def play_button(voice: Voice, style: Style | None = None) -> Button:
    return voice.button("🎲 " + voice.words.say("Play"), Show("games"), style)


def learn_button(voice: Voice, game: str = "") -> Button:
    """From a group it leads to the private chat, where the guided game is."""
    if voice.in_group:
        return learn_link(voice, game)
    return voice.button(f"{LEARN} " + voice.words.say("Learn"), Learn(game))


def learn_link(voice: Voice, game: str) -> Button:
    label = f"{LEARN} " + voice.words.say("Learn")
    return voice.link(label, voice.start_link(LEARN_PAYLOAD + game))


def group_button(voice: Voice) -> Button:
    url = f"https://t.me/{voice.bot}?startgroup=play"
    return voice.link("👥 " + voice.words.say("Add me to a group"), url)


def practice_button(voice: Voice) -> Button:
    return voice.button("✏️ " + voice.words.say("Practice"), Open(LESSON.name))


def _lesson_buttons(voice: Voice) -> Rows:
    words = voice.words
    contest = voice.button("🏫 " + words.say("Contest"), Show("contest"))
    if voice.in_group:
        return [[voice.button(f"{NIGHT} " + words.say("Game night"), Show("night"))], [contest]]
    daily = voice.button("📅 " + words.say("Daily puzzle"), Show("daily"))
    return [[practice_button(voice), daily], [contest]]


def greeting(voice: Voice) -> Screen:
    words, begin = voice.words, [play_button(voice, "primary"), learn_button(voice)]
    if voice.in_group:
        advice = words.say("Choose a language, then press Play. Computers can fill empty seats.")
        rows = [begin]
    else:
        advice = words.say(
            "Add me to a group, and play there with your friends. You can also play here, "
            "against computers or by a link."
        )
        more = voice.button("❓ " + words.say("More"), Show("help"))
        rows = [[group_button(voice)], begin, [friends_button(voice, words.say("By a link")), more]]
    return voice.screen([*_introduction(voice), advice], [language_buttons(voice), *rows])


def which_to_learn(voice: Voice) -> Screen:
    words = voice.words
    asked = f"{LEARN} " + words.say("Which game would you like to learn?")
    guided = [game for game in SCREENS if guide_to(game)]
    buttons = [[voice.button(game_title(words, game), Learn(game))] for game in guided]
    return voice.screen([*_pitches(words), asked], buttons)


def languages(voice: Voice) -> Screen:
    return voice.screen(
        ["🌐 " + voice.words.say("Which language shall I speak?")], [language_buttons(voice)]
    )


def language_set(voice: Voice) -> Screen:
    return voice.screen(
        ["🌐 " + voice.words.say(LANGUAGE_SET)],
        [language_buttons(voice), [play_button(voice, "primary"), learn_button(voice)]],
    )


def games(voice: Voice) -> Screen:
    words = voice.words
    friends = [] if voice.in_group else [friends_button(voice)]
    return voice.screen(
        [*_pitches(words), words.say("Which game shall we play?")],
        [*game_buttons(voice), friends, *_lesson_buttons(voice)],
    )


def game_buttons(voice: Voice, rules: bool = False) -> Rows:
    return [
        [voice.button(game_title(voice.words, game), Show("rules", game) if rules else Open(game))]
        for game in SCREENS
    ]


def which_rules(voice: Voice) -> Screen:
    asked = voice.words.say("Which game's rules would you like to read?")
    return voice.screen(["📖 " + asked], game_buttons(voice, rules=True))


def rules(voice: Voice, game: str) -> Screen:
    words, shown = voice.words, screens_for(game).TITLE
    others = [
        voice.button(f"📖 {game_name(words, other)}", Show("rules", other, in_place=True))
        for other, screens in SCREENS.items()
        if shown != screens.TITLE
    ]
    return voice.screen(
        [bold(game_title(words, game)), "", *screens_for(game).rules(voice)], [others]
    )


def brief_rules(words: Words, game: str) -> str:
    return words.say(extras_of(game).brief or screens_for(game).PITCH)


def description(words: Words) -> str:
    """What someone sees before they first press Start. Telegram takes no markup there."""
    pitches = (
        f"{game_title(words, game)}\n{words.say(screens_for(game).PITCH)}" for game in SCREENS
    )
    return plain(words.lines(["\n\n".join((short_description(words), *pitches))]))[:512]


def short_description(words: Words) -> str:
    return words.say("Card games with friends or against computers, right in your chats.")


def lobby_opened(voice: Voice, game: str, group_title: str) -> Screen:
    words = voice.words
    text = words.say("A table has opened in the group {group}.", group=words.name(group_title))
    return voice.screen([bold(game_title(words, game)), "🔔 " + text])
