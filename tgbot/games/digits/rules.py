"""How a game of 1111-9999 goes from one state to the next."""

from collections.abc import Collection
from random import Random

from msgspec.structs import replace

from tgbot.games.digits import steps

# Names that it no longer uses were released with this module, and stay.
from tgbot.games.digits.arithmetic import (  # noqa: F401
    closest,
    digit_of,
    joined,
    number_of,
    numbers_from,
)
from tgbot.games.digits.model import (  # noqa: F401
    DECK,
    FINISH_ROUND,
    HAND_SIZE,
    LIMITS,
    WORK_IT_OUT,
    Answer,
    Arrange,
    BackTo,
    Cards,
    Confirm,
    DigitsFault,
    Draft,
    GoOn,
    Key,
    Move,
    Order,
    Place,
    Play,
    Question,
    Review,
    Round,
    State,
    Tally,
)
from tgbot.games.interface import Fault, Refusal, Step, with_item

Outcome = Step[State, Round] | Refusal


def start(players: int, leader: int, seed: int, rules: Collection[str] = ()) -> State:
    return _deal(
        State(
            seed=seed,
            dealer=leader,
            finish_round=FINISH_ROUND in rules,
            work_it_out=WORK_IT_OUT in rules,
            tallies=(Tally(),) * players,
            reviews=(None,) * players,
        )
    )


def _deal(state: State) -> State:
    players = len(state.tallies)
    deck = list(DECK)
    Random(f"{state.seed}:{state.round}").shuffle(deck)
    rows = [tuple(deck[row * HAND_SIZE : (row + 1) * HAND_SIZE]) for row in range(players + 1)]
    return replace(
        state,
        round=state.round + 1,
        centre=rows[-1],
        hands=tuple(rows[:-1]),
        drafts=(Draft(),) * players,
        plays=(),
        turn=(state.dealer + 1) % players,
    )


def target(state: State, seat: int) -> int:
    reads_as_dealt = seat < (len(state.hands) + 1) // 2
    return number_of(state.centre if reads_as_dealt else reversed(state.centre))


def has_played(state: State, seat: int) -> bool:
    return any(play.seat == seat for play in state.plays)


def legal_moves(state: State, seat: int) -> list[Move]:
    if state.turn != seat:
        return []
    if state.question:
        return [Answer(state.question.play.difference)]
    return [Arrange(number) for number in numbers_from(state.hands[seat])]


def apply(state: State, seat: int, move: Move) -> Outcome:
    if state.turn is None:
        return Refusal(Fault.GAME_OVER)
    if has_played(state, seat):
        return Refusal(DigitsFault.ALREADY_PLAYED)
    if state.question and state.turn == seat:
        return _work_out(state, state.question, move)
    return _arrange(state, seat, move)


def time_out(state: State) -> Step[State, Round]:
    assert state.turn is not None
    if state.question:
        return _score(state, state.question.play)
    placed = state.drafts[state.turn].order
    order = (*placed, *(position for position in range(HAND_SIZE) if position not in placed))
    return _score(state, replace(_play_of(state, state.turn, order), timed_out=True))


def _arrange(state: State, seat: int, move: Move) -> Outcome:
    draft = steps.arranged(state.hands[seat], state.drafts[seat], move)
    return draft if isinstance(draft, Refusal) else _draft(state, seat, draft)


def _draft(state: State, seat: int, draft: Draft) -> Step[State, Round]:
    state = replace(state, drafts=with_item(state.drafts, seat, draft))
    if draft.ready and state.turn == seat:
        return _give_turn(state, seat)
    return Step(state, draft=True)


def _work_out(state: State, question: Question, move: Move) -> Outcome:
    further = steps.answered(question, move)
    if isinstance(further, Refusal):
        return further
    if further:
        return Step(replace(state, question=further), draft=True)
    seat = question.play.seat
    tally = state.tallies[seat]
    tally = replace(tally, sums=tally.sums + 1, right=tally.right + (not question.wrong))
    return _score(replace(state, tallies=with_item(state.tallies, seat, tally)), question.play)


def _play_of(state: State, seat: int, order: Order) -> Play:
    return Play(seat, number_of(state.hands[seat][at] for at in order), target(state, seat))


def _give_turn(state: State, seat: int) -> Step[State, Round]:
    """Await a seat, or play the number that it has ready."""
    state = replace(state, turn=seat)
    if not state.drafts[seat].ready:
        return Step(state)
    play = _play_of(state, seat, state.drafts[seat].order)
    if state.work_it_out:
        return Step(replace(state, question=Question(play)))
    return _score(state, play)


def _score(state: State, play: Play) -> Step[State, Round]:
    seat, players = play.seat, len(state.hands)
    review = Review(state.round, play, closest(state.hands[seat], play.target))
    before = state.tallies[seat]
    tally = replace(
        before,
        scores=(*before.scores, before.score + play.difference),
        closest=before.closest + (review.found_closest and not play.timed_out),
    )
    state = replace(
        state,
        plays=(*state.plays, play),
        tallies=with_item(state.tallies, seat, tally),
        reviews=with_item(state.reviews, seat, review),
        question=None,
    )
    scores = tuple(each.score for each in state.tallies)
    limit_reached = max(scores) >= LIMITS[players]
    if len(state.plays) < players and (state.finish_round or not limit_reached):
        return _give_turn(state, (seat + 1) % players)
    summary = Round(state.round, state.centre, state.plays, scores)
    return Step(replace(state, turn=None) if limit_reached else _deal(state), (summary,))
