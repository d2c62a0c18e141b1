"""Inline mode: queries, their results, and the messages that people post from them."""

from dataclasses import dataclass, field

from . import wire
from .changes import Changes
from .errors import bad_request
from .keyboard import read_keyboard
from .model import Button, Chat, Json, Message, Person
from .text import parse_html, parse_plain
from .world import World

MAX_RESULTS = 50
MAX_ID_BYTES = 64


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    title: str
    description: str
    html: str
    is_html: bool
    buttons: list[list[Button]]


@dataclass(eq=False, slots=True)
class Query:
    id: str
    person: Person
    chat: Chat = field(repr=False)
    results: list[Article] | None = None
    changes: Changes = field(default_factory=Changes, repr=False)

    async def answered(self, timeout: float | None = 10) -> list[Article]:  # noqa: ASYNC109
        await self.changes.until(lambda: self.results is not None, timeout)
        return self.results or []


class Inline:
    def __init__(self, world: World) -> None:
        self._world = world
        self._open: dict[str, Query] = {}

    def ask(self, person: Person, chat: Chat, text: str = "") -> Query:
        """Type the bot's name, in any chat. With inline mode off, the app offers nothing."""
        query = Query(self._world.new_id(), person, chat)
        if not self._world.inline_mode:
            query.results = []
            return query
        self._open[query.id] = query
        kinds = {"private": "sender", "dialog": "private", "forum": "supergroup"}
        asked = {"id": query.id, "from": wire.user(person), "query": text, "offset": ""}
        asked["chat_type"] = kinds.get(chat.kind, chat.kind)
        self._world.updates.push({"inline_query": asked})
        return query

    def choose(self, query: Query, article: Article) -> Message:
        """The bot is not told: it learns of the message from the first press."""
        text, entities = (parse_html if article.is_html else parse_plain)(article.html)
        message = self._world.post(
            query.chat,
            query.person,
            text=text,
            html=article.html,
            entities=entities,
            buttons=article.buttons,
            inline_id=f"inline{self._world.new_id()}",
            via_bot=self._world.bot,
        )
        self._world.inline_messages[message.inline_id or ""] = message
        return message

    def answer(self, params: Json) -> bool:
        query = self._open.get(params.get("inline_query_id", ""))
        if query is None:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        articles = [_article(each) for each in params.get("results", [])]
        if len(articles) > MAX_RESULTS:
            raise bad_request("RESULTS_TOO_MUCH")
        if len({article.id for article in articles}) < len(articles):
            raise bad_request("RESULT_ID_DUPLICATE")
        del self._open[query.id]
        query.results = articles
        query.changes.notify()
        return True

    def set_settings(self, params: Json) -> bool:
        self._world.inline_mode = params.get("supports_inline_queries", self._world.inline_mode)
        return True


def _article(result: Json) -> Article:
    content = result.get("input_message_content", {})
    if result.get("type") != "article" or not result.get("title") or "message_text" not in content:
        raise bad_request("can't parse inline query result")
    if not 1 <= len(str(result.get("id", "")).encode()) <= MAX_ID_BYTES:
        raise bad_request("RESULT_ID_INVALID")
    is_html = content.get("parse_mode", "").lower() == "html"
    if is_html:
        parse_html(content["message_text"])
    buttons = read_keyboard(result.get("reply_markup"))
    description = result.get("description", "")
    return Article(
        result["id"], result["title"], description, content["message_text"], is_html, buttons
    )
