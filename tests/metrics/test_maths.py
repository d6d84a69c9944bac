from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite.metrics.maths import normalise_notation, read_number, same_value


@pytest.mark.parametrize(
    "spellings",
    [
        (r"$\frac{1}{2} k^2$", "½ k²", "1/2 k**2", r"\(\dfrac{1}{2} k^{2}\)"),
        (r"m\angle H = 97^\circ", "m∠H=97°", "m angle H = 97 degrees", r"m \angle H = 97^{\circ}"),
        (r"3 \sqrt 2", "3√2", "3sqrt(2)", r"3\sqrt{2}"),
        (r"\boxed{\frac{a+b}{\sqrt{3}}}", "(a+b)/√3"),
        (r"2\pi \times 0.4 \mathrm{~kg}", "2π × 0.4 kg", "2pi*0.4 kg"),
        (r"x \leq -5", "x ≤ −5", "x<=-5"),
    ],
)
def test_spellings_of_one_formula_agree(spellings):
    assert len(set(map(normalise_notation, spellings))) == 1


def test_sentences_and_lines_survive():
    assert normalise_notation("**Step 1**: add $2+2$.\nSo it is 4.") == "Step 1: add 2 + 2.\nSo it is 4."


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("−5", "-5"), ("-$5", "-5"), ("minus five", "-5"), (".5", "1/2"), ("5.", "5"), ("$9,335", "9335")],
        *[("x = 1.5 cm", "3/2"), (r"-\frac{1}{2}", "-1/2"), ("1 1/2", "3/2"), ("1½", "3/2"), ("5 cm²", "5")],
        *[
            ("twenty-one", "21"),
            ("seventeen", "17"),
            ("1e-3", "1/1000"),
            (r"1.2\times10^{3}", "1200"),
            ("4.4米", "4.4"),
        ],
    ],
)
def test_numbers_are_read(text, value):
    assert read_number(text) == Fraction(value)


@pytest.mark.parametrize(
    "text", ["", "none", "3 or 4", "3-4", "4π", "3√2", "2^3", "1,5", "1/0", "3:45", "two hundred", "one half", "1e9999"]
)
def test_what_is_not_one_plain_number_is_not_guessed(text):
    assert read_number(text) is None


@pytest.mark.parametrize(
    ("answer", "gold", "places", "same"),
    [
        ("5", "-5", None, False),
        ("15", "1.5", 1, False),
        ("4.0", "4", None, True),
        ("4.7", "4", None, False),
        ("1.1547", "1.2", 1, True),
        ("1.15", "1.2", 1, True),
        ("1.14", "1.2", 1, False),
        ("-1.25", "-1.3", 1, True),
        ("[0,2]", "[0, 2]", None, True),
        ("[0, -2]", "[0, 2]", None, False),
    ],
)
def test_values_are_compared_at_the_problems_precision(answer, gold, places, same):
    assert same_value(answer, gold, places) is same


@given(st.integers(-(10**9), 10**9), st.integers(0, 4))
def test_any_printed_decimal_reads_back(number, places):
    assert read_number(f"{number / 10**places:,.{places}f}") == Fraction(number, 10**places)


@given(st.text() | st.text(r"\{}^_$-/.,e0123 frac√½²"))
def test_any_text_equals_itself(text):
    assert same_value(text, text)
