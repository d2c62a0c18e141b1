"""A night's announcements and reminders. Each is posted once, however often this is repeated."""

from typing import Unpack

from tgbot.chat.delivery.courier import Courier
from tgbot.chat.letters import Traits
from tgbot.screens.nights import news, own
from tgbot.screens.pictures.podium import podium_picture
from tgbot.screens.screen import Screen
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import scoring
from tgbot.tables.competitions.nights.model import REMINDER_AHEAD
from tgbot.tables.ids import private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY


async def announce(courier: Courier, competition: Competition) -> None:
    night, place = competition.night, competition.place
    voice = courier.voice(competition.language, place)

    async def post(subject: str, screen: Screen, **traits: Unpack[Traits]) -> None:
        traits["alone"] = True
        await courier.letters.post(
            place, subject, screen, life=DAY, once=True, must_arrive=True, **traits
        )

    if night.reminded and not (night.rounds or competition.closing):
        await _remind(courier, competition)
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


async def _remind(courier: Courier, competition: Competition) -> None:
    """Those who came last time, and those who joined so long ago that they may have forgotten."""
    entrants = {each.user for each in competition.entrants}
    is_fresh = courier.now() - competition.opened < REMINDER_AHEAD
    regulars = set(competition.night.regulars)
    for user in sorted(regulars - entrants if is_fresh else regulars | entrants):
        place = ChatPlace(private_chat_of(user))
        chosen = (await courier.store.chats.read(place.chat)).preferences
        if chosen.reminders and user not in courier.store.controls.blocked:
            voice = courier.voice(chosen.language or competition.language, place)
            await courier.letters.post(
                place,
                # By the group, so that opening one night after another does not ring again.
                f"reminder:{competition.place.chat}",
                own.reminder(voice, competition, user),
                life=REMINDER_AHEAD,
                once=True,
                must_arrive=True,
                rings=True,
                bulk=True,
            )
