"""The Bot API methods about the bot itself, its command menus, and who is in a chat."""

import re

from . import wire
from .errors import bad_request
from .model import Chat, Json, Person
from .world import World

MAX_COMMANDS = 100
MAX_COMMAND_DESCRIPTION = 256
MAX_DESCRIPTION = 512
MAX_SHORT_DESCRIPTION = 120
_COMMAND_NAME = re.compile("[a-z0-9_]{1,32}")
_WIDE_SCOPES = ("default", "all_private_chats", "all_group_chats", "all_chat_administrators")
_CHAT_SCOPES = ("chat", "chat_administrators", "chat_member")

Scope = tuple[str | int, ...]


class Profile:
    def __init__(self, world: World) -> None:
        self.menus: dict[tuple[Scope, str], list[Json]] = {}
        self.descriptions: dict[str, str] = {}
        self.short_descriptions: dict[str, str] = {}
        self._world = world

    def get_me(self, _: Json) -> Json:
        abilities = {"can_join_groups": True, "can_read_all_group_messages": False}
        inline = {"supports_inline_queries": self._world.inline_mode}
        app = {"has_main_web_app": self._world.app_url is not None}
        return wire.user(self._world.bot) | abilities | inline | app

    def set_commands(self, params: Json) -> bool:
        commands = params.get("commands", [])
        if len(commands) > MAX_COMMANDS:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not _COMMAND_NAME.fullmatch(command.get("command", "")):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 1 <= len(command.get("description", "")) <= MAX_COMMAND_DESCRIPTION:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self.menus[self._menu_key(params)] = commands
        return True

    def delete_commands(self, params: Json) -> bool:
        self.menus.pop(self._menu_key(params), None)
        return True

    def get_commands(self, params: Json) -> list[Json]:
        return self.menus.get(self._menu_key(params), [])

    def menu(self, person: Person, chat: Chat) -> list[Json]:
        """The commands that this person's app lists in this chat."""
        scopes: list[Scope]
        if chat.kind == "private":
            scopes = [("chat", chat.id), ("all_private_chats",), ("default",)]
        else:
            scopes = [
                ("chat_member", chat.id, person.id),
                ("chat_administrators", chat.id),
                ("chat", chat.id),
                ("all_chat_administrators",),
                ("all_group_chats",),
                ("default",),
            ]
        if person not in chat.admins:
            scopes = [scope for scope in scopes if "administrators" not in str(scope[0])]
        languages = ((person.language_code or "")[:2], "")
        menus = (self.menus.get((scope, language)) for scope in scopes for language in languages)
        return next(filter(None, menus), [])

    def set_description(self, params: Json) -> bool:
        text = params.get("description", "")
        if len(text) > MAX_DESCRIPTION:
            raise bad_request("BOT_DESC_INVALID")
        self.descriptions[_language(params)] = text
        return True

    def set_short_description(self, params: Json) -> bool:
        text = params.get("short_description", "")
        if len(text) > MAX_SHORT_DESCRIPTION:
            raise bad_request("BOT_SHARETEXT_INVALID")
        self.short_descriptions[_language(params)] = text
        return True

    def get_administrators(self, params: Json) -> list[Json]:
        chat = self._world.current_chat_for_bot(params)
        if chat.kind == "private":
            raise bad_request("there are no administrators in the private chat")
        return [_member(chat, admin) for admin in chat.admins if admin not in chat.anonymous_admins]

    def get_member(self, params: Json) -> Json:
        chat = self._world.current_chat_for_bot(params)
        user_id = params.get("user_id", 0)
        if user_id == self._world.bot.id:
            return wire.bot_member(self._world.bot, chat)
        if user_id not in self._world.people:
            raise bad_request("member not found")
        return _member(chat, self._world.people[user_id])

    def _menu_key(self, params: Json) -> tuple[Scope, str]:
        scope = params.get("scope") or {"type": "default"}
        kind = scope.get("type")
        if kind in _WIDE_SCOPES:
            return (kind,), _language(params)
        if kind not in _CHAT_SCOPES:
            raise bad_request("can't parse BotCommandScope: Unsupported type specified")
        chat = self._world.current_chat_for_bot(scope)
        if chat.kind == "private" and kind != "chat":
            raise bad_request("can't use specified scope in private chats")
        whose = (scope.get("user_id", 0),) if kind == "chat_member" else ()
        return (kind, chat.id, *whose), _language(params)


def _language(params: Json) -> str:
    code: str = params.get("language_code", "")
    if not re.fullmatch("([a-z]{2})?", code):
        raise bad_request("invalid language code specified")
    return code


def _member(chat: Chat, person: Person) -> Json:
    if person in chat.admins:
        return wire.member(person, "creator" if person == chat.admins[0] else "administrator")
    return wire.member(person, "member" if person in chat.members else "left")
