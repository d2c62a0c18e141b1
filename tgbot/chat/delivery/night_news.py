"""A night's announcements and reminders. Each is posted once, however often this is repeated."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from tgbot.chat.delivery.courier import Courier
from tgbot.chat.letters import Traits
from tgbot.screens.nights import news, own
from tgbot.screens.pictures.podium import podium_picture
from tgbot.screens.screen import Screen, Voice
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import scoring
from tgbot.tables.competitions.nights.model import REMINDER_AHEAD, Word
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, HOUR


async def announce(courier: Courier, competition: Competition) -> None:
    night, place = competition.night, competition.place
    voice = courier.voice(competition.language, place)

    async def post(subject: str, screen: Screen, **traits: Unpack[Traits]) -> None:
        traits["alone"] = True
        await courier.letters.post(
            place, subject, screen, life=DAY, once=True, must_arrive=True, **traits
        )

    if not night.rounds:
        await _before_it_begins(courier, competition)
    elif night.final and competition.settled and not competition.closing:
        await _thank_the_others(courier, competition)
    for number, round_ in enumerate(night.rounds, 1):
        # Whether an older one was posted is no longer known.
        if round_.ended and not round_.is_final and courier.now() < round_.ended + DAY:
            await post(
                f"{competition.id}:round {number}", news.round_over(voice, competition, number)
            )
    if competition.has_result:
        await post(f"{competition.name_of_end}:end", news.night_over(voice, competition))
        if scoring.podium(competition):
            picture = podium_picture(voice.words, competition)
            await post(f"{competition.id}:podium", Screen(""), picture=picture)
            await _tell_the_finalists(courier, competition)


async def _before_it_begins(courier: Courier, competition: Competition) -> None:
    night = competition.night
    if night.word is Word.REMINDER and not competition.closing:
        await _remind(courier, competition)
    elif night.word or competition.closing:
        for entrant in competition.entrants:
            await _write_to(
                courier,
                competition,
                entrant.user,
                f"{competition.name_of_end}:plan {night.words_sent}",
                lambda voice: own.change_of_plan(voice, competition),
            )


async def _remind(courier: Courier, competition: Competition) -> None:
    """Those who came last time, and those who joined so long ago that they may have forgotten."""
    entrants = {each.user for each in competition.entrants}
    is_fresh = courier.now() - competition.opened < REMINDER_AHEAD
    regulars = set(competition.night.regulars)
    # By the group and the hour, so that opening one night after another does not ring again.
    subject = f"reminder:{competition.place.chat}:{int(courier.now() // REMINDER_AHEAD)}"
    for user in sorted(regulars - entrants if is_fresh else regulars | entrants):
        draw = partial(own.reminder, competition=competition, user=user)
        await _write_to(courier, competition, user, subject, draw, is_reminder=True)


async def _thank_the_others(courier: Courier, competition: Competition) -> None:
    (final,) = competition.night.rounds[-1].heats
    others = [
        e.entrant for e in scoring.standings(competition) if e.entrant.user not in final.players
    ]
    for place, entrant in enumerate(others, len(competition.entrants) - len(others) + 1):
        if not entrant.resting:
            draw = partial(own.out_of_the_final, competition=competition, place=place)
            await _write_to(courier, competition, entrant.user, f"{competition.id}:place", draw)


async def _tell_the_finalists(courier: Courier, competition: Competition) -> None:
    """They may have played in private, and never looked at the group."""
    final, draw = competition.night.final, partial(news.night_over, competition=competition)
    for user in final.heats[0].players if final else ():
        if (entrant := competition.entrant(user)) and not entrant.resting:
            await _write_to(courier, competition, user, f"{competition.id}:place", draw)


async def _write_to(
    courier: Courier,
    competition: Competition,
    user: UserId,
    subject: str,
    draw: Callable[[Voice], Screen],
    is_reminder: bool = False,
) -> None:
    """Only a reminder rings, and only that can be switched off."""
    if {user, competition.place.chat} & courier.store.controls.blocked:
        return
    place = ChatPlace(private_chat_of(user))
    chosen = (await courier.store.chats.read(place.chat)).preferences
    if chosen.reminders or not is_reminder:
        screen = draw(courier.voice(chosen.language or competition.language, place))
        traits: Traits = {"rings": is_reminder, "bulk": True}
        await courier.letters.post(
            place, subject, screen, life=HOUR, once=True, must_arrive=True, **traits
        )
