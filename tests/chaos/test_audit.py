"""The audit notices each kind of wrong, on histories written by hand."""

import pytest
from msgspec.structs import replace

from tests.screens.tables import finished
from tgbot.games import GAMES
from tgbot.games.society.model import Bid, Pass
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens import notices
from tgbot.screens.screen import popup
from tgbot.tables import log, play
from tgbot.tables.commands import Move
from tgbot.tables.homes import InGroup
from tgbot.tables.model import Fixture, Options, Seat, Stamp, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import awaited, stamp_of
from tgbot.tables.record import TableRecord
from tools.chaos import audit
from tools.chaos.answers import Attempt, Verdict, verdict_of
from tools.chaos.audit import Breach, Findings
from tools.chaos.nights import faults_of

OPENING = Table(
    id="table001",
    game="society",
    home=InGroup(ChatPlace(-1)),
    options=Options(60),
    seats=tuple(Seat(user) for user in (1, 2, 3)),
    state=GAMES["society"].start(3, 0, seed=1),
)


def played(*moves):
    """A history in which each move was made on a fresh board, and accepted."""
    history, attempts = [OPENING], []
    for move in moves:
        table = history[-1]
        user, seen = table.seats[awaited(table)].user, stamp_of(table)
        attempts.append(Attempt(table.id, user, seen, move, Verdict.ACCEPTED))
        history.append(play.move(table, awaited(table), Move(move), now=0).table)
    return history, attempts


def kinds(findings):
    return [kind for kind, _ in findings.breaches]


def breaches_in(history, attempts, runs=()):
    findings = Findings()
    audit.replay(history, attempts, runs, findings)
    return kinds(findings)


def test_a_faithful_history_passes():
    assert breaches_in(*played(Bid(1), Bid(2), Pass(), Bid(3))) == []


def test_an_accepted_move_that_is_not_stored_is_lost():
    history, attempts = played(Bid(1), Bid(2))
    assert breaches_in(history[:-1], attempts) == [Breach.LOST]


def test_a_double_tap_that_is_accepted_twice_loses_one():
    history, (attempt,) = played(Bid(1))
    twin = Attempt(**vars(attempt))
    assert breaches_in(history, [attempt, twin]) == [Breach.LOST]


def test_two_moves_from_one_board_are_doubled():
    history, attempts = played(Bid(1), Bid(2), Bid(3), Pass())
    attempts[-1].seen = Stamp(1, 0)
    assert breaches_in(history, attempts) == [Breach.DOUBLED]


def test_a_commit_that_overwrites_another_is_unexplained():
    history, attempts = played(Bid(1), Bid(2))
    other, rival = played(Bid(1), Pass())
    found = breaches_in([*history, other[-1]], [*attempts, rival[-1]])
    assert found == [Breach.UNEXPLAINED, Breach.LOST]


@pytest.mark.parametrize(
    ("logged", "wrong"),
    [((1, 2), False), ((1,), True), ((1, 3), True), ((1, 1), True), (None, True)],
)
def test_a_log_must_replay_to_the_last_table(logged, wrong):
    entries = [log.Entry(0, seat, Move(Bid(amount))) for seat, amount in enumerate(logged or ())]
    findings = Findings()
    kept = logged and log.Log(log.opening_of(OPENING, seed=1), entries)
    audit.check_log(kept, played(Bid(1), Bid(2))[0][-1], findings)
    assert kinds(findings) == [Breach.MISLOGGED] * wrong


def test_a_move_stored_after_try_again_is_counted_but_allowed():
    history, attempts = played(Bid(1))
    attempts[0].verdict = Verdict.NOT_YET_KNOWN
    findings = Findings()
    audit.replay(history, attempts, (), findings)
    assert (findings.stored, findings.breaches) == ({Verdict.NOT_YET_KNOWN: 1}, [])


@pytest.mark.parametrize(
    ("shown", "dropped", "repeated"),
    [("a-b-c", 0, 0), ("abbc", 0, 1), ("ac", 1, 0), ("acb", 1, 0)],
)
def test_announcements_may_repeat_but_not_go_missing_or_astray(shown, dropped, repeated):
    findings = Findings()
    audit.check_announcements(list("abc"), list(shown), findings)
    assert (findings.count(Breach.DROPPED), findings.repeated_announcements) == (dropped, repeated)


@pytest.mark.parametrize(("times", "miscounted"), [(0, 3), (1, 0), (2, 3)])
def test_a_result_must_count_exactly_once(times, miscounted):
    finished = played(*[Pass()] * 48)[0][-1]
    winners = GAMES["society"].result(finished.state).winners
    counted = {("society", seat + 1): (times, times * (seat in winners)) for seat in range(3)}
    findings = Findings()
    audit.check_standings([finished], counted, findings)
    assert kinds(findings) == [Breach.MISCOUNTED] * miscounted


@pytest.mark.parametrize("language", LANGUAGES)
def test_answers_are_understood_in_every_language(language):
    words = words_in(language)
    answers = (notices.SAVED, notices.NOT_CONFIRMED)
    verdicts = [verdict_of(popup(words, words.say(answer))) for answer in answers]
    assert verdicts == [Verdict.ACCEPTED, Verdict.NOT_YET_KNOWN]


@pytest.mark.parametrize(
    ("stored", "refusals", "found"), [(True, 0, []), (False, 1, []), (False, 0, [Breach.LOST])]
)
def test_a_typed_bid_that_is_neither_stored_nor_refused_in_the_hand_is_lost(
    stored, refusals, found
):
    history, (bid,) = played(Bid(1))
    bid.verdict, bid.typed, bid.acknowledged = Verdict.UNANSWERED, True, True
    findings = Findings()
    audit.replay(history[: 1 + stored], [bid], (), findings, {bid.user: refusals})
    assert kinds(findings) == found


async def test_only_a_refusal_of_a_typed_move_counts_as_one(stage):
    party = await stage.party(3)
    await party.auction()
    first, second, _ = party.people
    history = [party.record]
    for person, text in (
        (first, "/bid 999"),
        (first, "/hand"),
        (first, "/bid 2"),
        (second, "/bid 1"),
    ):
        await party.say(person, text)
        history.append(party.record)
    assert audit.refusals_in_hands(history) == {first.id: 1, second.id: 1}


def test_another_games_move_explains_nothing():
    history, attempts = played(Bid(1))
    attempts[0].move = None
    assert breaches_in(history, attempts, runs=[[["n", 1234]]]) == [Breach.UNEXPLAINED, Breach.LOST]


@pytest.mark.parametrize(("actions", "found"), [((1, 2), []), ((1, 1), [Breach.OPENED_TWICE])])
def test_one_request_may_open_only_one_table(actions, found):
    findings = Findings()
    audit.check_openings(
        [[TableRecord(OPENING, (), applied=(each,))] for each in actions], findings
    )
    assert kinds(findings) == found


def test_each_kind_of_wrong_at_a_night_is_noticed():
    played = finished("digits", tuple("ABCD"), 4)
    heat, final = (replace(played, fixture=each) for each in (Fixture(1, 1), Fixture(2, 1, True)))
    places = GAMES["digits"].result(played.state).places
    order = sorted("ABCD", key=lambda name: places["ABCD".index(name)])
    standings = "\n".join(f"{at + 1}) {name}: {24 - 8 * at}" for at, name in enumerate(order))

    def medals(names):
        return "\n".join(f"{medal} {name}" for medal, name in zip("🥇🥈🥉", names, strict=False))

    def found(tables, *shown, earlier=()):
        return {kind for kind, _ in faults_of(tables, shown, 4, earlier)}

    podium = medals(order)
    assert found([heat, final], standings, podium) == set()
    assert found([heat, heat, final], standings, podium) == {Breach.OPENED_TWICE}
    assert found([heat], standings) == {Breach.STUCK}
    assert found([heat, final], standings.replace("24", "48"), podium) == {Breach.MISCOUNTED}
    wrong = medals(order[::-1]), medals([*order[:2], order[3]])
    for shown in ([], wrong[:1], wrong[1:], [podium, wrong[0]]):
        assert found([heat, final], standings, *shown) == {Breach.MISCOUNTED}
    assert found([heat, final], standings, wrong[1], podium, earlier=wrong[1:]) == set()
    assert found([heat, final], standings, podium, earlier=[podium]) == set()
    assert found([heat, final], standings, wrong[1], earlier=wrong[1:]) == {Breach.MISCOUNTED}

    seats = tuple(replace(e, user=e.user + 4, name=e.name.lower()) for e in played.seats)
    others = replace(played, seats=seats, fixture=Fixture(1, 2))
    details = [detail for _, detail in faults_of([heat, others, final], [podium], 8)]
    assert "the final is not of the best four" in details
