"""What a chat or a person chooses: language, settings, notices, and to be forgotten."""

from tgbot.games import GAMES
from tgbot.hosting.competitions import CompetitionRunner
from tgbot.hosting.runner import TableRunner
from tgbot.i18n.language import LANGUAGES
from tgbot.reception import intents
from tgbot.reception.callers import Caller
from tgbot.reception.gate import Gate
from tgbot.reception.outcomes import Denial, Refused, refuse
from tgbot.reception.profiles import Profiles
from tgbot.reception.telegram import Messenger
from tgbot.reception.visits import Visits
from tgbot.store.chats import Parting
from tgbot.store.store import Store
from tgbot.tables.commands import Actor, Role
from tgbot.tables.competitions import commands as facts
from tgbot.tables.preferences import TURN_CHOICES, Preferences
from tgbot.tables.rearranging import Reopen, Repost, Translate

Choice = intents.SetLanguage | intents.SetTurn | intents.SetRule | intents.SetAdminsOnly


class Choices:
    def __init__(
        self,
        store: Store,
        tables: TableRunner,
        competitions: CompetitionRunner,
        gate: Gate,
        visits: Visits,
        profiles: Profiles,
        messenger: Messenger,
    ) -> None:
        self._store = store
        self._tables = tables
        self._competitions = competitions
        self._gate = gate
        self._visits = visits
        self._profiles = profiles
        self._messenger = messenger

    async def current(self, caller: Caller) -> Preferences:
        return (await self._store.chats.read(caller.place.chat)).preferences

    async def make(self, caller: Caller, choice: Choice, cost: float) -> Refused | None:
        is_guarded = (await self._profiles.of(caller)).preferences.admins_only
        for_admins = is_guarded or isinstance(choice, intents.SetAdminsOnly)
        if for_admins and (refused := await self._visits.unless_admin(caller, caller.place)):
            return refused
        self._gate.charge(caller, cost)
        chats, chat = self._store.chats, caller.place.chat
        match choice:
            case intents.SetLanguage(code, at_table) if code in LANGUAGES:
                await self._set_language(caller, code, at_table)
            case intents.SetTurn(seconds) if seconds in TURN_CHOICES:
                await chats.set_turn_seconds(chat, seconds)
            case intents.SetRule(rule, on) if any(rule in g.house_rules for g in GAMES.values()):
                await chats.set_rule(chat, rule, on)
            case intents.SetAdminsOnly(on):
                await chats.set_admins_only(chat, on)
            case _:
                return refuse(Denial.UNKNOWN_BUTTON)
        return None

    async def _set_language(self, caller: Caller, code: str, at_table: bool) -> None:
        store, chat = self._store, caller.place.chat
        await store.chats.set_language(chat, code)
        here = await store.tables.in_chat(chat)
        for record in await self._tables.rearrange(here, Translate(code)):
            for seat in record.table.seats:
                if seat.user and seat.ranked and not record.table.ending:
                    await store.chats.note_played(seat.user, code)
        still_open = [each for each in await self._competitions.in_chat(chat) if not each.closing]
        await self._competitions.tell_all(still_open, facts.Translate(code))
        if caller.place.private:
            elsewhere = set(await store.tables.of_person(caller.user)) - set(here)
            await self._tables.rearrange(elsewhere, Reopen(chat) if at_table else Repost(chat))
        await self._messenger.renew_menu(chat)

    async def wait_for_a_lobby(self, caller: Caller) -> None:
        await self._store.chats.subscribe(caller.place.chat, caller.user, True)

    async def erase(self, caller: Caller) -> None:
        store, user = self._store, caller.user
        before = await store.tables.of_person(user)
        competitions = await self._competitions.of_person(user)
        await self._competitions.tell_all(competitions, facts.Erase(), Actor(Role.OUTSIDER, user))
        await store.competitions.unlist(user)
        await self._tables.erase(user)
        if 0 < len(await store.tables.of_person(user)) < len(before):
            # A lesson has ended, and an answer to it must not become a move at another table.
            await store.chats.note_parted(user, Parting(store.clock(), was_removed=False))
