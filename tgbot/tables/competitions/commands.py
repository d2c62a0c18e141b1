"""What can be asked of a competition. Asking twice changes nothing more, except with Repost."""

from collections.abc import Mapping
from dataclasses import dataclass

from tgbot.tables.competitions.model import Answers
from tgbot.tables.ids import ChatId, TableId


@dataclass(frozen=True)
class Enter:
    table: TableId


@dataclass(frozen=True)
class Configure:
    """None leaves a setting as it is."""

    deals: int | None = None
    differences: bool | None = None


@dataclass(frozen=True)
class OpenToAll:
    on: bool


@dataclass(frozen=True)
class End:
    undoable: bool = False


@dataclass(frozen=True)
class UndoEnd:
    pass


@dataclass(frozen=True)
class Look:
    """Changes nothing, but is refused to those who may not see it, or its pupils' results."""

    at_results: bool = False


@dataclass(frozen=True)
class Repost:
    pass


@dataclass(frozen=True)
class Depart:
    """The actor has left the group."""


@dataclass(frozen=True)
class Return:
    """The actor is in the group again."""


@dataclass(frozen=True)
class Erase:
    """Forget the actor. If they opened it, it ends with no report."""


@dataclass(frozen=True)
class Translate:
    language: str


@dataclass(frozen=True)
class Relocate:
    old_chat: ChatId
    new_chat: ChatId


@dataclass(frozen=True)
class TableEnded:
    table: TableId
    answers: Answers


@dataclass(frozen=True)
class Settle:
    """Its tables have followed: they were stopped at this end, or brought back after it."""

    end: int
    stopped: bool
    answers: Mapping[TableId, Answers]


@dataclass(frozen=True)
class Recount:
    """Have its message show the tally as it now stands."""


FromPeople = Enter | Configure | OpenToAll | End | UndoEnd | Look | Repost
Fact = Depart | Return | Erase | Translate | Relocate | TableEnded | Settle | Recount
Command = FromPeople | Fact
