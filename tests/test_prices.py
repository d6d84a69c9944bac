import pytest

from punsuite.errors import InputError
from punsuite.prices import Pricing, parse_price, total_usage
from punsuite.results import Sample

MILLION = {"input_tokens": 1_000_000, "output_tokens": 1_000_000}


@pytest.mark.parametrize(
    ("model", "base_url", "cost"),
    [
        ("gpt-4o-2024-08-06", None, 12.5),
        ("openai/gpt-4o", "https://openrouter.ai/api/v1", 12.5),
        ("gpt-4o", "http://localhost:4000/v1", 12.5),
        ("gpt-oss-20b", "http://localhost:8000/v1", None),
        ("HuggingFaceTB/SmolVLM-256M-Instruct", None, None),
        ("gpt-of-my-own", "https://api.openai.com/v1", None),
    ],
)
def test_list_prices(model, base_url, cost):
    assert Pricing(model, base_url).cost(MILLION) == cost


def test_the_users_price_beats_the_servers_which_beats_the_tables():
    billed = {**MILLION, "cost": 7.0}
    assert Pricing("gpt-4o", price=parse_price("$1, 0.5")).cost(billed) == 1.5
    assert Pricing("gpt-4o").cost(billed) == 7.0
    assert Pricing("gpt-4o", price=(1, 1)).cost({"latency": 2}) is None


@pytest.mark.parametrize("text", ["3", "1,2,3", "-1,2", "nan,1", "cheap,dear"])
def test_a_bad_price_is_refused(text):
    with pytest.raises(InputError, match="such as 1.25,10"):
        parse_price(text)


def test_a_part_never_passes_for_the_total():
    paid = Sample("a", "a", "ok", "x", usage={"input_tokens": 5, "output_tokens": 2, "cost": 0.25})
    failed, uncounted = Sample("b", "b", "failed"), Sample("c", "c", "ok", "x")
    assert total_usage([paid, paid, failed]) == {"input_tokens": 10, "output_tokens": 4, "cost": 0.5}
    assert set(total_usage([paid, uncounted]).values()) == set(total_usage([]).values()) == {None}
