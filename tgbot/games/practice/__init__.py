"""1111-9999 for one: practice, the daily puzzle, and a pupil's part in a contest."""

from collections.abc import Collection
from random import Random

from msgspec.structs import replace

from tgbot.games.digits import Digits, steps
from tgbot.games.digits.arithmetic import closest, number_of, numbers_from
from tgbot.games.digits.mistakes import Mistake, answers_with, mistake_in
from tgbot.games.digits.model import (
    HAND_SIZE,
    Answer,
    Arrange,
    DigitsFault,
    Draft,
    Hint,
    Move,
    Play,
    Question,
    Review,
)
from tgbot.games.interface import Fault, Level, Refusal, Result, Step
from tgbot.games.lessons import Mark, Plan, Progress
from tgbot.games.practice import _sheet
from tgbot.games.practice.dealing import deal
from tgbot.games.practice.model import Done, State, View

FEWEST_CARDS = 2
RUN_TO_CHANGE_CARDS = 3
_WEAKNESSES_KEPT = 3
# These can be made in any sum, so no deal brings them back.
_NOT_A_KIND_OF_SUM = (Mistake.SLIP, Mistake.ADDED, Mistake.SWAPPED, Mistake.BACKWARDS)


class Practice:
    name = "practice"
    players = range(1, 2)
    house_rules: tuple[str, ...] = ()
    state_type = State
    event_type = Done
    move_types = Digits.move_types

    def start(self, players: int, leader: int, seed: int, rules: Collection[str] = ()) -> State:
        return self.start_lesson(Plan.of(rules), seed)

    def start_lesson(self, plan: Plan, seed: int) -> State:
        return _dealt(State(seed, plan))

    def page(self, state: State) -> int:
        return len(state.marks) + 1

    def awaited(self, state: State) -> int | None:
        return 0 if len(state.marks) < state.plan.deals else None

    def turn_length(self, state: State) -> float:
        return 2

    def legal_moves(self, state: State, seat: int) -> list[Move]:
        if self.awaited(state) != seat:
            return []
        if state.question:
            return [Answer(state.question.play.difference)]
        return [Arrange(number) for number in numbers_from(state.cards)]

    def apply(self, state: State, seat: int, move: Move) -> Step[State, Done] | Refusal:
        if self.awaited(state) is None:
            return Refusal(Fault.GAME_OVER)
        if state.question is None:
            return _arrange(state, move)
        further = steps.answered(state.question, move)
        if isinstance(further, Refusal):
            return further
        if further:
            return Step(replace(state, question=further), draft=True)
        return _marked(state, state.question.play, state.question.wrong)

    def time_out(self, state: State) -> Step[State, Done]:
        as_dealt = Play(0, number_of(state.cards), state.target, timed_out=True)
        return _marked(state, state.question.play if state.question else as_dealt, None)

    def hand(self, state: State, seat: int) -> View:
        return self.view(state)

    def view(self, state: State, seat: int | None = None) -> View:
        return View(
            state.plan,
            state.cards,
            state.target,
            state.draft,
            state.question,
            state.marks,
            state.last,
        )

    def result(self, state: State) -> Result | None:
        return Result((0,), (0,)) if self.awaited(state) is None else None

    def choose(self, view: View, level: Level, chance: Random) -> Move:
        if view.question:
            return Answer(view.question.play.difference)
        return Arrange(closest(view.cards, view.target))

    def progress(self, state: State, seat: int) -> Progress:
        return Progress.of(state.marks)


def _dealt(state: State) -> State:
    cards, target = deal(state.seed, len(state.marks), state.plan)
    return replace(state, cards=cards, target=target, draft=Draft(), question=None)


def _arrange(state: State, move: Move) -> Step[State, Done] | Refusal:
    if isinstance(move, Hint) and state.plan.kind != "practice":
        return Refusal(DigitsFault.NO_HINTS)
    draft = steps.arranged(state.cards, state.draft, move)
    if isinstance(draft, Refusal):
        return draft
    state = replace(state, draft=draft)
    if not draft.ready:
        return Step(state, draft=True)
    play = Play(0, number_of(state.cards[at] for at in draft.order), state.target)
    if state.plan.differences:
        return Step(replace(state, question=Question(play)))
    return _marked(state, play, None)


def _marked(state: State, play: Play, wrong: tuple[int, ...] | None) -> Step[State, Done]:
    """`wrong` is None if no difference was given."""
    best = closest(state.cards, state.target)
    named = (mistake_in(play.number, play.target, answer) for answer in wrong or ())
    mark = Mark(
        beyond=play.difference - abs(best - state.target),
        right=None if wrong is None else not wrong,
        mistakes=tuple(dict.fromkeys(str(each) for each in named if each)),
    )
    review = Review(len(state.marks) + 1, play, best)
    state = replace(state, marks=(*state.marks, mark), last=review)
    if state.plan.kind == "practice":
        made = _first_fits(play, wrong or ()) if state.plan.first_fit else mark.mistakes
        state = _adapted(state, play, replace(mark, mistakes=made))
    elif state.plan.kind == "contest":
        work = _sheet.Work(state.cards, state.target, play.number, best, wrong or ())
        state = replace(state, sheet=(*state.sheet, work))
    return Step(_dealt(state), (Done(review, mark),))


def _first_fits(play: Play, wrong: tuple[int, ...]) -> tuple[str, ...]:
    fits = {str(each): answers_with(each, play.number, play.target) for each in Mistake}
    named = (next((each for each in fits if answer in fits[each]), "") for answer in wrong)
    return tuple(dict.fromkeys(filter(None, named)))


def _adapted(state: State, play: Play, mark: Mark) -> State:
    plan, succeeded = state.plan, not mark.beyond and mark.right is not False
    # A weakness goes when a sum that left room for it comes out right.
    weak = [
        each
        for each in plan.weak
        if not (mark.right and answers_with(Mistake(each), play.number, play.target))
    ]
    weak += [each for each in mark.mistakes if each not in (*weak, *_NOT_A_KIND_OF_SUM)]
    run, cards = max(state.run, 0) + 1 if succeeded else min(state.run, 0) - 1, plan.cards
    if abs(run) == RUN_TO_CHANGE_CARDS:
        run, cards = 0, max(FEWEST_CARDS, min(HAND_SIZE, cards + (1 if succeeded else -1)))
    plan = replace(plan, cards=cards, weak=tuple(weak[-_WEAKNESSES_KEPT:]))
    return replace(state, plan=plan, run=run)
