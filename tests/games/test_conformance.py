"""What every game promises its host, at every table size and under all house rules."""

from random import Random

import msgspec
import pytest

from tests.games.playing import after, every_setup, odd_moves, play, states
from tgbot.games import GAMES
from tgbot.games.interface import Fault, Level, Refusal

SEEDS = range(3)


def round_trip(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


@every_setup()
def test_a_game_ends_and_only_then_has_a_result(setup):
    for seed in SEEDS:
        *running, last = states(play(setup, seed))
        assert all(setup.game.result(state) is None for state in running)
        result = setup.game.result(last)
        assert len(result.places) == setup.players
        assert min(result.places) == 0
        assert all(result.places[seat] == 0 for seat in result.winners)
        for seat in range(setup.players):
            assert not setup.game.legal_moves(last, seat)
            refusals = {setup.game.apply(last, seat, move) for move in odd_moves(setup.game)}
            assert refusals == {Refusal(Fault.GAME_OVER)}


@every_setup()
def test_only_the_awaited_seat_has_moves_and_an_event_closes_each_page(setup):
    game = setup.game
    for before, seat, _, step in play(setup, 0):
        assert [each for each in range(setup.players) if game.legal_moves(before, each)] == [seat]
        assert game.turn_length(before) > 0
        assert not step.draft
        if game.awaited(step.state) is not None:
            assert game.page(step.state) == game.page(before) + len(step.events)
    assert step.events


@every_setup()
def test_no_move_leads_where_a_legal_move_does_not(setup):
    """Anything else is refused, or is a draft that leaves the turn where it was."""
    game, chance = setup.game, Random(0)
    turns = play(setup, 1)
    heard = [move for turn in turns for move in game.legal_moves(turn.before, turn.seat)]
    for state, mover, _, _ in chance.sample(turns, min(8, len(turns))):
        stored = msgspec.json.encode(state)
        legal = [game.apply(state, mover, move) for move in game.legal_moves(state, mover)]
        assert not any(isinstance(step, Refusal) or step.draft for step in legal)
        for seat in range(setup.players):
            for move in (*odd_moves(game), *chance.choices(heard, k=30)):
                step = game.apply(state, seat, move)
                if isinstance(step, Refusal):
                    continue
                if step.draft:
                    assert (game.awaited(step.state), step.events) == (mover, ())
                else:
                    assert seat == mover
                    assert game.view(step.state) in [game.view(each.state) for each in legal]
        assert msgspec.json.encode(state) == stored


@every_setup()
def test_states_moves_and_events_survive_storage(setup):
    game = setup.game
    for _, _, move, step in play(setup, 2):
        stored = round_trip(step.state, game.state_type)
        assert stored == step.state
        # Only a value that is immutable all the way down has a hash.
        assert hash(stored) == hash(step.state)
        assert round_trip(step.events, tuple[game.event_type, ...]) == step.events
        assert move is None or round_trip(move, type(move)) == move


@every_setup()
def test_a_seed_and_the_moves_replay_a_game(setup):
    turns = play(setup, 3)
    moves = [turn.move for turn in turns]
    assert after(setup.game, setup.start(3), *moves) == turns[-1].step.state
    same_leader = setup.start(3 + setup.players)
    assert setup.game.view(same_leader, 0) != setup.game.view(setup.start(3), 0)


@every_setup()
def test_a_seats_view_is_the_spectators_and_its_own_hand(setup):
    game = setup.game
    for state in states(play(setup, 4))[::5]:
        public = game.view(state)
        if setup.players == 1:
            assert game.view(state, 0) == game.hand(state, 0) == public
            continue
        assert public.hand is None
        for seat in range(setup.players):
            own = msgspec.structs.replace(public, hand=game.hand(state, seat))
            assert game.view(state, seat) == own


@every_setup()
def test_time_outs_alone_end_a_game(setup):
    turns = play(setup, 5, pick=lambda *_: None)
    assert setup.game.result(turns[-1].step.state) is not None


@every_setup()
@pytest.mark.parametrize("level", Level)
def test_a_computer_moves_legally_in_any_seat_it_takes_over(setup, level):
    game, chance = setup.game, Random(0)
    for state, seat, _, _ in play(setup, 6):
        assert game.choose(game.view(state, seat), level, chance) in game.legal_moves(state, seat)


@every_setup()
def test_computers_play_a_whole_game_the_same_way_from_the_same_seed(setup):
    def pick(game, state, chance):
        seat = game.awaited(state)
        return game.choose(game.view(state, seat), list(Level)[seat % len(Level)], chance)

    assert play(setup, 7, pick) == play(setup, 7, pick)


@pytest.mark.parametrize(("name", "fewest", "most"), [("society", 3, 7), ("digits", 2, 8)])
def test_table_sizes(name, fewest, most):
    assert GAMES[name].players == range(fewest, most + 1)
