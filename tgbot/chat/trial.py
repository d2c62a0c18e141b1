"""Trying each kind of call in one real chat, for `tgbot check --chat`."""

from collections.abc import AsyncIterator
from typing import Any, get_args

from tgbot.chat.api import Api, Content
from tgbot.chat.failures import CallError
from tgbot.chat.painter import Painter
from tgbot.chat.transport import make_bot
from tgbot.i18n.words import words_in
from tgbot.metrics import Metrics
from tgbot.screens.deadline import deadline_line, with_deadline
from tgbot.screens.pictures.canvas import Canvas
from tgbot.screens.screen import Button, Screen, Style, Voice, folded
from tgbot.tables.ids import ChatId
from tgbot.tables.places import ChatPlace

_SECONDS = 12


async def try_calls(
    api_url: str, token: str, proxy: str | None, chat: ChatId, language: str
) -> AsyncIterator[tuple[str, str | None]]:
    """Each kind of call that the bot relies on, with what went wrong in it. It cleans up."""
    async with make_bot(api_url, token, proxy, _SECONDS) as bot:
        trial = _Trial(
            Api(bot, Metrics()), ChatPlace(chat), Voice(words_in(language), bot.username, True)
        )
        steps = {
            "send": trial.send,
            "edit, with styled buttons": trial.edit,
            "tg-time and a folded quote": trial.entities,
            "picture": trial.picture,
            "delete": trial.delete,
        }
        for name, step in steps.items():
            try:
                problem = await step()
            except (CallError, KeyError, TypeError) as failure:
                problem = str(failure)
            yield name, problem
            if problem and name == "send":
                return


class _Trial:
    def __init__(self, api: Api, place: ChatPlace, voice: Voice) -> None:
        self._api = api
        self._place = place
        self._voice = voice
        self._title = voice.words.say("A test message. It will be deleted in a moment.")
        self._sent: list[int] = []

    async def send(self) -> None:
        content = Content.of(self._voice.screen([self._title]))
        self._sent.append((await self._api.send(self._place, content)).message)

    async def _edit(self, screen: Screen) -> Any:
        content = Content.of(screen)
        return await self._api.call(
            "editMessageText",
            chat_id=self._place.chat,
            message_id=self._sent[0],
            text=content.text,
            parse_mode="HTML",
            reply_markup=content.keyboard or None,
        )

    async def edit(self) -> str | None:
        styles = get_args(Style)
        row = [Button(str(number), "?", style=style) for number, style in enumerate(styles, 1)]
        (shown,) = (await self._edit(self._voice.screen([self._title], [row])))["reply_markup"][
            "inline_keyboard"
        ]
        kept = tuple(button.get("style") for button in shown)
        return None if kept == styles else "the server dropped the buttons' styles"

    async def entities(self) -> str | None:
        words = self._voice.words
        text = self._voice.screen([folded([self._title]), deadline_line(words, 60)]).text
        edited = await self._edit(Screen(with_deadline(text, words, self._api.clock(), 60)))
        lost = {"date_time", "expandable_blockquote"} - {
            each["type"] for each in edited.get("entities", ())
        }
        return f"the server dropped {', '.join(sorted(lost))}" if lost else None

    async def picture(self) -> None:
        painter, canvas = Painter(), Canvas(720, 90, self._voice.words.language.right_to_left)
        canvas.box(0, 0, 720, 90, "#12352e")
        canvas.text(20, 45, self._title, 22, "#f6f1e3")
        try:
            png = await painter.paint(canvas.svg())
        finally:
            await painter.close()
        self._sent.append(await self._api.send_picture(self._place, png))

    async def delete(self) -> None:
        for message in self._sent:
            await self._api.call("deleteMessage", chat_id=self._place.chat, message_id=message)
