"""Every sentence of the coach, read as a child would, and checked by brute force."""

import re
from itertools import combinations_with_replacement, permutations, product
from random import Random

import pytest

from tests.support.stage import readable
from tgbot.games.digits.mistakes import Mistake, answers_with
from tgbot.games.digits.model import Play, Question, Review
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.games import arranging, coach
from tgbot.screens.screen import plain
from tools.pupils import PUPILS, SIZES, sums

ENGLISH = words_in("en")
PLACES = ("ones", "tens", "hundreds", "thousands")


def deals(size):
    if size == 2:
        return product(combinations_with_replacement(range(1, 11), 2), range(10, 100))
    chance = Random(size)
    return [
        (tuple(chance.choices(range(1, 11), k=size)), chance.randrange(10 ** (size - 1), 10**size))
        for _ in range(1500)
    ]


def numbers_in(text):
    return [int(each) for each in re.findall(r"\d+", text)]


def all_numbers(cards):
    return {int("".join(str(card)[0] for card in order)) for order in permutations(cards)}


def all_best(cards, target):
    least = min(abs(each - target) for each in all_numbers(cards))
    return sorted(str(each) for each in all_numbers(cards) if abs(each - target) == least)


def check_first_hint(text, cards, target):
    firsts, wanted = {int(each[0]) for each in all_best(cards, target)}, int(str(target)[0])
    digit, *more = numbers_in(text)
    others = {int(str(card)[0]) for card in cards} - {digit}
    has_rival = any(abs(each - wanted) <= abs(digit - wanted) for each in others)
    if "just as close" in text:
        assert firsts == {digit, *more} != {digit}
    elif "just as the target" in text:
        assert firsts == {digit} == {wanted}
    else:
        assert (firsts, more) == ({digit}, [wanted])
        assert has_rival is ("Another card" in text) is not ("your nearest" in text)


def check_the_rest(text, cards, target):
    if "target itself" in text:
        assert target in all_numbers(cards)
        return
    start = str(numbers_in(text)[-1])
    such = sorted(each for each in all_numbers(cards) if str(each).startswith(start))
    if "only one card" in text:
        assert len(start) == len(cards) - 1
        advised = such[0]
    else:
        assert len(start) <= len(cards) - 2
        is_above = "above" in text
        assert is_above is ("small" in text) is not ("large" in text)
        assert all((each > target) is is_above for each in such)
        advised = such[0 if is_above else -1]
    assert str(advised) in all_best(cards, target)


@pytest.mark.parametrize("size", SIZES)
def test_hints_and_praise(size):
    for cards, target in deals(size):
        check_first_hint(arranging.hint(ENGLISH, cards, target, 1), cards, target)
        check_the_rest(arranging.hint(ENGLISH, cards, target, 2), cards, target)
        best = all_best(cards, target)
        for made in {min(all_numbers(cards)), int(best[-1])}:
            said = arranging.praise(ENGLISH, Review(1, Play(0, made, target), int(best[0])))
            assert ("That is the closest" in said) is (str(made) in best)
            if reason := said.partition("even closer.")[2]:
                check_the_rest(reason, cards, target)


def digit(number, place):
    return number // 10**place % 10


def lends(larger, smaller, place):
    return larger % 10**place < smaller % 10**place


def check_advice(text, larger, smaller, answer):
    right, places = larger - smaller, range(len(str(larger)))
    wrong = [at for at in range(6) if digit(answer, at) != digit(right, at)]
    if column := re.search(r"Look again at the (\w+)", text):
        assert PLACES[wrong[0]] == column[1]
    at, modulus = min(wrong, default=0), 10 ** len(places)
    zeros = [each for each in places if not digit(larger, each) and digit(smaller, each)]
    lent_ones = [
        each for each in places if digit(larger, each) == 1 == lends(larger, smaller, each)
    ]
    under_zeros = zeros + lent_ones * ("The 1 on top" in text)

    def by(mistake):
        return PUPILS[mistake](larger, smaller, None) == answer

    across_zero = any(not digit(larger, each) and lends(larger, smaller, each) for each in places)
    claims = {
        "changed places": (answer + right) % modulus == 0,
        "you added": (larger + smaller - answer) % modulus == 0,
        "reverse order": str(answer).strip("0") == str(right)[::-1].strip("0"),
        "never below 0": answer < 0,
        "too many digits": answer >= modulus,
        "upside down": by(Mistake.SMALLER_FROM_LARGER),
        "left the digit that lent": by(Mistake.NOT_REDUCED),
        "The 1 on top": bool(lent_ones),
        "copied the digit": any(digit(answer, z) == digit(smaller, z) for z in under_zeros),
        "wrote 0 under": any(not digit(answer, z) for z in under_zeros),
        "does become 9": across_zero and by(Mistake.ZERO_LENDS_FREELY),
        "stopped at a 0": across_zero and by(Mistake.STOPS_AT_ZERO),
        "jumped over a 0": across_zero and by(Mistake.SKIPS_ZERO),
        "only by 1": len(wrong) == 1 == abs(digit(answer, at) - digit(right, at)),
        "has to lend": lends(larger, smaller, at),
        "too small": lends(larger, smaller, at + 1),
        "What is": numbers_in(text) == [digit(larger, at), digit(smaller, at)]
        and digit(larger, at) - digit(smaller, at) == digit(right, at),
    }
    made = {claim: is_true for claim, is_true in claims.items() if claim in text}
    assert made, text
    assert all(made.values()), (larger, smaller, answer, text)
    return set(made)


def answers_to(larger, smaller, chance):
    typical = (answer for each in Mistake for answer in answers_with(each, larger, smaller))
    guesses = range(-3, 130) if larger < 100 else chance.sample(range(-50, 2 * larger), 8)
    return {*typical, *guesses} - {larger - smaller}


def advice(words, larger, smaller, answer):
    return readable(coach.hint(words, Question(Play(0, larger, smaller), wrong=(answer,))))


def test_advice_on_a_wrong_answer():
    chance, heard = Random(1), set()
    for larger, smaller in {each for size in SIZES for each in sums(size, 400)}:
        for answer in answers_to(larger, smaller, chance):
            heard |= check_advice(advice(ENGLISH, larger, smaller, answer), larger, smaller, answer)
    assert len(heard) == 17


@pytest.mark.parametrize(
    ("larger", "smaller", "answer", "said"),
    [
        (4149, 3189, 1060, "left the digit that lent"),
        (91, 46, 55, "tens.\nThis column has to lend 1"),
        (91, 55, 46, "left the digit that lent"),
        (37, 25, 112, "too many digits"),
    ],
)
def test_answers_that_several_mistakes_explain(larger, smaller, answer, said):
    assert said in advice(ENGLISH, larger, smaller, answer)


@pytest.mark.parametrize("size", SIZES)
def test_a_worked_answer_accounts_for_each_digit_that_changes(size):
    for larger, smaller in sums(size, 400):
        question = Question(Play(0, larger, smaller), wrong=(-1, -2))
        steps = re.split(r"\n\w+: ", "\n".join(coach.lesson(ENGLISH, question)))[1:]
        assert len(steps) == size
        for at, step in enumerate(steps):
            taken_from, bottom, result, *told = numbers_in(step)
            top, has_lent = digit(larger, at), lends(larger, smaller, at)
            assert (bottom, result) == (digit(smaller, at), digit(larger - smaller, at))
            assert taken_from - bottom == result
            assert told[:1] + told[-1:] == ([] if top == taken_from else [top, taken_from])
            assert (" len" in step, "borrows" in step) == (has_lent, lends(larger, smaller, at + 1))


def test_the_worked_answer_says_how_a_zero_becomes_nine():
    question = Question(Play(0, 8019, 7833), wrong=(1, 2))
    assert "becomes 10. It lends 1, and 9 is left" in coach.lesson(ENGLISH, question)[-3]
    pop_up, _ = coach.after_a_key(ENGLISH, Question(question.play, wrong=(1,)), question)
    assert "Hundreds: 9 − 8 = 1\n0 has nothing to lend" in plain(pop_up)


@pytest.mark.parametrize("code", LANGUAGES)
def test_all_that_the_coach_says_fits_a_pop_up(code):
    words, chance = words_in(code), Random(1)
    for larger, smaller in [(9000, 1999), *sums(4, 200)]:
        play = Play(0, larger, smaller)
        tries = [(1, 2), *((each,) for each in answers_to(larger, smaller, chance))]
        for wrong in tries:
            text, _ = coach.after_a_key(words, Question(play), Question(play, wrong=wrong))
            assert len(words.lines(plain(text).splitlines())) <= 200, text
