"""The one rule for the language of what a person alone sees. It is the first of:

1. their own choice;
2. the language of the group whose table this is;
3. their app's, unless that is English, as many Persian and Russian speakers' is;
4. the language of whoever invited them, or of the contest;
5. the language in which they last played;
6. the operator's default.
"""

from typing import NamedTuple

from tgbot.i18n.language import language_of_app
from tgbot.tables.homes import group_of, language_of
from tgbot.tables.ids import UserId
from tgbot.tables.record import TableRecord


class Speaker(NamedTuple):
    """What is known of the languages that someone reads."""

    chosen: str | None = None
    app: str | None = None
    played: str | None = None

    def language(self, default: str, group: str | None = None, inviter: str | None = None) -> str:
        return self.chosen or group or language_of_app(self.app, inviter or self.played or default)

    def language_at(self, record: TableRecord, user: UserId, default: str) -> str:
        """Their own message keeps what the last four steps gave when they sat down."""
        home, own = record.table.home, record.venue_of(user)
        group = group_of(home)
        inviter = (own and own.language) or language_of(home)
        return self.language(default, group.language if group else None, inviter)
