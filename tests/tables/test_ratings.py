"""What a result does to the standings, and how they are put in order."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.screens.tables import begun, lobby_of, voice_of
from tests.screens.test_seen_order import visible
from tgbot.games.digits.model import Tally
from tgbot.screens import records
from tgbot.screens.screen import plain
from tgbot.tables.ratings import Finish, Standing, after_game, rating


def ratings_after(scores, before):
    table = begun(lobby_of("digits", tuple("ABCDEFGH"), len(scores)))
    tallies = tuple(Tally((score,)) for score in scores)
    table = replace(table, state=replace(table.state, tallies=tallies, turn=None))
    known = dict.fromkeys(range(1, 9), before) if before else {}
    return [rating(standing) for standing in after_game(table, known).values()]


@given(
    scores=st.lists(st.integers(0, 7), min_size=2, max_size=8),
    before=st.none() | st.builds(Standing, st.just(""), st.floats(0, 50), st.floats(0.5, 25 / 3)),
)
def test_among_equals_a_better_place_never_gives_a_lower_rating(scores, before):
    rated = list(zip(scores, ratings_after(scores, before), strict=True))
    for score, own in rated:
        assert all(own >= other for theirs, other in rated if score <= theirs)


def test_two_winners_are_rated_above_the_third():
    first, second, third, fourth = ratings_after([1, 1, 3, 4], None)
    assert first == second > third > fourth


def week(*results):
    """Each result is a user and their place of four seats; 4 is walking out."""
    standings = {user: Standing("ABCD"[user], 25, 8) for user, _ in results}
    finishes = [Finish(4, user, "", "digits", place == 0, 0, place, 4) for user, place in results]
    text = records.top_of_week(voice_of("en"), {"digits": standings}, finishes).text
    return [visible(line).partition(":")[0] for line in plain(text).splitlines()[3:]]


def test_whoever_walked_out_comes_last_in_the_week_and_a_medal_takes_a_win():
    assert week((1, 4), (0, 0), (2, 1), (2, 2)) == ["🥇 A", "2) C", "3) B"]


def test_equal_records_get_the_same_medal():
    assert week((0, 0), (1, 0), (2, 0), (2, 1)) == ["🥇 A", "🥇 B", "🥉 C"]
    level = {user: Standing(name, 30, 5, 2, 1) for user, name in enumerate("AB")}
    assert records.top(voice_of("en"), {"digits": level}).text.count("🥇") == 2
