"""Whole games, with a note of each move that was tried and of what it was told."""

import asyncio
from collections import Counter

from tests.support.players import (
    buttons_for,
    choose_order,
    choose_presses,
    intent_of,
    moment_of,
    mover_on,
)
from tgbot.games.digits.model import Arrange
from tgbot.games.society.model import Bid, Pass
from tgbot.playground.telegram import Button, Message, Person
from tgbot.reception import intents
from tgbot.screens.games import extras_of
from tgbot.tables.model import Stamp
from tgbot.tables.play import read_move
from tools.chaos.answers import Attempt, Verdict, verdict_of
from tools.chaos.group import Group

_ORDERS = 0.3
_TYPED = 0.08
_BREAKS = 0.005
_IN_PRIVATE = 0.3
_TWO_AT_ONCE = 0.12
_THINKING_SECONDS = 0.15
_SECONDS_BEFORE_TRYING_AGAIN = {True: 4, False: 1}
# Longer than the stand-in holds an update back.
_TYPED_PAUSE = 0.4


class Players:
    def __init__(self, group: Group, patience: float) -> None:
        self.group = group
        self.presses_at_once: Counter[str] = Counter()
        self._accepted = 0
        self._patience = patience
        self._chance = group.chance
        self._game = ""
        self._attempts: list[Attempt] = []
        self._typed: dict[Message, Attempt] = {}

    def moves(self) -> int:
        """How many have been accepted."""
        return self._accepted

    def attempts(self) -> list[Attempt]:
        """A typed move is accepted in silence, so it is judged once all replies are in."""
        for reply in self.group.chat.messages:
            if reply.reply_to in self._typed:
                self._typed[reply.reply_to].verdict = verdict_of(reply.text)
        return self._attempts

    async def play(self, game: str, computers: int) -> None:
        """Raises TimeoutError if the chat shows no progress for `patience` seconds."""
        group, self._game = self.group, game
        clock = asyncio.get_running_loop().time
        async with asyncio.timeout(self._patience) as stuck:
            await group.begin(game, computers)
            tried = set()
            while not group.has_result():
                await group.end_any_break()
                board, accepted = group.board(), True
                moment = self._moment()
                is_new = moment not in tried
                if is_new:
                    tried.add(moment)
                    stuck.reschedule(clock() + self._patience)
                    await asyncio.sleep(self._chance.uniform(0, _THINKING_SECONDS))
                if board and moment == self._moment() and mover_on(group.telegram, board):
                    accepted = await self._take_turn(board, may_type=is_new)
                await group.watch(
                    lambda: self._moment() not in (moment, None) or group.has_result(),  # noqa: B023
                    _SECONDS_BEFORE_TRYING_AGAIN[accepted],
                )

    def _moment(self) -> tuple[str, int, int] | None:
        board = self.group.board()
        return moment_of(board) if board else None

    async def _take_turn(self, board: Message, may_type: bool) -> bool:
        group, chance = self.group, self._chance
        mover = mover_on(group.telegram, board)
        if chance.random() < _BREAKS:
            self.presses_at_once["a break"] += 1
            await group.ask_for_a_break(board)
            return False
        if chance.random() < _IN_PRIVATE:
            await group.take_up_hand(mover)
        hand = group.hand(mover)
        message = hand if hand and chance.random() < _IN_PRIVATE else board
        buttons = choose_presses(message, chance)
        if (
            may_type
            and group.takes_typing
            and chance.random() < _TYPED
            and (typed := self._in_words(board))
        ):
            await self._type(mover, board, *typed)
            return False
        turn = [self._press_all(mover, message, buttons)]
        orderer = chance.choice(group.people)
        if chance.random() < _ORDERS and (order := choose_order(board, chance)):
            self.presses_at_once["an order beside a move"] += 1
            seen_on = board if board.chat is group.chat else group.hand(orderer) or board
            turn.insert(0, self._press_all(orderer, seen_on, order))
        if chance.random() < _TWO_AT_ONCE:
            turn.append(self._press_all(*self._rival(mover, message, buttons)))
        return any(await asyncio.gather(*turn))

    def _rival(
        self, mover: Person, message: Message, buttons: list[Button]
    ) -> tuple[Person, Message, list[Button]]:
        """A double tap, a change of mind, or someone else, in their own chat if they can."""
        person = self._chance.choice([mover, *self.group.people])
        if person is mover and self._chance.random() < 0.5:
            self.presses_at_once["a double tap"] += 1
            return mover, message, buttons
        self.presses_at_once["two moves at once" if person is mover else "two people at once"] += 1
        message = self.group.hand(person) or message
        return person, message, choose_presses(message, self._chance)

    async def _press_all(self, person: Person, message: Message, buttons: list[Button]) -> bool:
        verdict = Verdict.UNANSWERED
        for button in buttons:
            play = intent_of(button)
            move = read_move(self._game, play.move)
            attempt = Attempt(
                play.table, person.id, Stamp(play.page, play.moves), move, Verdict.UNANSWERED
            )
            self._attempts.append(attempt)
            verdict = attempt.verdict = await self.group.press(person, message, button)
            self._accepted += verdict is Verdict.ACCEPTED
        return verdict is Verdict.ACCEPTED

    def _in_words(self, board: Message) -> tuple[object, str, object] | None:
        """A move, its command and the argument."""
        labelled = [
            (read_move(self._game, intent_of(button).move), button.text)
            for button in buttons_for(board, intents.Play)
        ]
        match labelled[0][0]:
            case Bid(amount) as bid:
                return self._chance.choice([(bid, "bid", amount), (Pass(ahead=True), "pass", "")])
            case _ if self._game == "digits":
                # A ten's label begins with 1 too.
                digits = [next(filter(str.isdecimal, label)) for _, label in labelled[:4]]
                number = "".join(self._chance.sample(digits, len(digits)))
                return Arrange(int(number)), "number", number
            case _:
                return None

    async def _type(
        self, person: Person, board: Message, move: object, command: str, argument: object
    ) -> None:
        table, page, moves = moment_of(board)
        attempt = Attempt(table, person.id, Stamp(page, moves), move, Verdict.UNANSWERED, True)
        self._attempts.append(attempt)
        said = self.group.command(person, command, argument)
        self._typed[said] = attempt
        await asyncio.sleep(_TYPED_PAUSE)
        updates = self.group.telegram.updates
        await updates.changes.until(
            lambda: all(pending.update is not said.update for pending in updates.pending), None
        )
        # Where refusals are secret, the group's silence promises nothing.
        if extras_of(self._game).secret_answers:
            attempt.acknowledged = True
        else:
            attempt.verdict = Verdict.ACCEPTED
