"""People leaving, coming back, and asking to stop."""

from typing import Any

from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.store.records import AnyTable, Ending, Presence, StandIn, StopAsked
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import announce, awaited, end, paused, people_playing, with_seat


def leave(table: AnyTable, user: int, now: float, *, barred: bool = False) -> AnyTable | Refusal:
    """In a game a computer takes the seat, so the order of turns holds."""
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.NOT_SEATED)
    if table.state is None:
        table = replace(
            table,
            seats=table.seats[:number] + table.seats[number + 1 :],
            barred=(*table.barred, user) if barred else table.barred,
            touched=now,
        )
    else:
        table = with_seat(table, number, replace(table.seats[number], presence=Presence.LEFT))
    if not any(seat.user and seat.presence is not Presence.LEFT for seat in table.seats):
        return end(table, Ending.DESERTED, now)
    return table if table.state is None else announce(table, StandIn(number))


def come_back(table: AnyTable, user: int, now: float) -> AnyTable | Refusal:
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.NOT_SEATED)
    if table.seats[number].playing:
        return Refusal(TableFault.ALREADY_SEATED)
    return _seated_again(table, number, now)


def _seated_again(table: AnyTable, number: int, now: float) -> AnyTable:
    if paused(table) or awaited(table) == number:
        table = replace(table, touched=now, nudged_at_move=-1)
    return with_seat(table, number, replace(table.seats[number], presence=Presence.PRESENT))


def adjust(table: AnyTable, user: int, **changes: Any) -> AnyTable:
    """Change a person's seat, if they have one."""
    for number, seat in enumerate(table.seats):
        if seat.user == user:
            return with_seat(table, number, replace(seat, **changes))
    return table


def unless_in_game(table: AnyTable, user: int) -> Refusal | None:
    if table.seat_of(user) is None:
        return Refusal(TableFault.NOT_SEATED)
    return Refusal(TableFault.NOT_BEGUN) if table.state is None else None


def browse(table: AnyTable, user: int, leaf: int) -> AnyTable | Refusal:
    return unless_in_game(table, user) or adjust(table, user, hand_leaf=leaf)


def send_hand_again(table: AnyTable, user: int) -> AnyTable | Refusal:
    if refusal := unless_in_game(table, user):
        return refusal
    return post_board_again(table) if table.place.private else get_in_touch(table, user)


def get_in_touch(table: AnyTable, user: int) -> AnyTable:
    """Have a person's hand sent anew, even if that has failed before."""
    number = table.seat_of(user)
    if number is None:
        return table
    return adjust(table, user, reachable=True, hand_posts=table.seats[number].hand_posts + 1)


def lose_touch(table: AnyTable, user: int, hand_posts: int) -> AnyTable:
    """Stop sending a hand that Telegram refused, unless it has been asked for again since."""
    failed = any(seat.user == user and seat.hand_posts == hand_posts for seat in table.seats)
    return adjust(table, user, reachable=False) if failed else table


def post_board_again(table: AnyTable) -> AnyTable:
    return replace(table, board_posts=table.board_posts + 1)


def stop_votes_needed(table: AnyTable) -> int:
    return (len(people_playing(table)) + 1) // 2


def vote_to_stop(table: AnyTable, user: int, now: float, vote_seconds: float) -> AnyTable | Refusal:
    """Half of the people still playing can stop a game. If nobody plays, anyone can."""
    voters = people_playing(table)
    if not voters:
        return end(table, Ending.STOPPED, now)
    number = table.seat_of(user)
    if number is None:
        return Refusal(TableFault.NOT_SEATED)
    if not table.seats[number].playing:
        # Whoever asks is evidently back, and so counts among those who must agree.
        table = _seated_again(table, number, now)
    standing = {
        voter: at for voter, at in table.stop_votes if now - at < vote_seconds and voter in voters
    }
    votes = {**standing, user: now}
    if len(votes) >= stop_votes_needed(table):
        return end(table, Ending.STOPPED, now)
    if user in standing:
        return Refusal(TableFault.ALREADY_VOTED)
    table = replace(table, stop_votes=tuple(votes.items()))
    return table if standing else announce(table, StopAsked(table.seats[number].name))


def resume(table: AnyTable, now: float) -> AnyTable:
    """Write the board afresh, and carry on if Telegram had refused the chat."""
    touched = now if table.silenced else table.touched
    return replace(table, silenced=False, touched=touched, board_checks=table.board_checks + 1)


def silence(table: AnyTable, board_checks: int, now: float) -> AnyTable:
    """Pause for a chat that refuses the bot, unless there has been cause to try again since."""
    if table.silenced or table.board_checks != board_checks:
        return table
    return replace(table, silenced=True, touched=now)
