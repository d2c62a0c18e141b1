"""A game against a bot in another process, whose deal no test can choose.

It is High Society, and the person only passes: on any deal they then have a turn at every lot.
1111-9999 can end before a player's first turn.
"""

from tests.support.players import moment_of, move_buttons, mover_on, newest_with, play_to_result
from tgbot.reception import intents

PATIENCE = 60


class Game:
    def __init__(self, telegram):
        self._telegram = telegram
        self._person = telegram.add_person("سارا")
        self._chat = telegram.add_group("دوستان", [self._person], with_bot=True)

    @classmethod
    async def begin(cls, telegram):
        """Returns when it is the person's turn."""
        game = cls(telegram)
        for command in ("/society", "/computer", "/computer", "/begin"):
            await game.say(command)
        await game._next_turn(after=None)
        return game

    @property
    def board(self):
        return newest_with(self._chat, intents.Play)

    async def say(self, text):
        self._telegram.say(self._person, self._chat, text)
        await self._telegram.acknowledged(PATIENCE)

    def move(self, typed=None):
        """Pass at once, by button or in words. Await the result to see the move made."""
        board = self.board
        if typed:
            self._telegram.say(self._person, self._chat, typed, reply_to=board)
        else:
            self._telegram.press(self._person, board, move_buttons(board, "x")[0])
        return self._next_turn(after=moment_of(board))

    async def play_to_the_end(self):
        return await play_to_result(self._telegram, self._chat, patience=PATIENCE)

    async def _next_turn(self, after):
        def has_come():
            board = self.board
            return board and mover_on(self._telegram, board) and moment_of(board) != after

        await self._telegram.until(has_come, PATIENCE, self._chat)
