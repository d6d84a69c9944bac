"""What tokens cost, in US dollars. Prices are the list prices of `genai-prices`, read offline, or the user's own."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from punsuite.errors import InputError
from punsuite.results import Sample, Summary

TOKENS = ("input_tokens", "output_tokens")
# Only their makers sell these, so the name gives the price. Open weights cost what the server's owner asks.
_CLOSED_MODEL = re.compile(
    r"(?:(?:openai|anthropic|google|x-ai|models)/)?((?:gpt-(?!oss)|chatgpt-|o\d|claude-|gemini-|grok-).*)",
    re.IGNORECASE,
)


def parse_price(text: str) -> tuple[float, float]:
    """`1.25,10` is the price of a million input tokens, and of a million output tokens."""
    with suppress(ValueError):
        read, written = (float(part.strip().removeprefix("$")) for part in text.split(","))
        if 0 <= read < math.inf and 0 <= written < math.inf:
            return read, written
    raise InputError(f"a price is dollars for a million input and output tokens, such as 1.25,10, not '{text}'")


@dataclass(frozen=True)
class Pricing:
    """The price of `model` on the server at `base_url`. `price`, as from `parse_price`, overrides the tables.

    >>> Pricing(price=(2, 10)).cost({"input_tokens": 1000, "output_tokens": 100})
    0.003
    """

    model: str = ""
    base_url: str | None = None
    price: tuple[float, float] | None = None

    def cost(self, usage: Mapping[str, float]) -> float | None:
        """The cost of one request, or None if it is not known. A cost that `usage` already has beats the tables."""
        if not all(name in usage for name in TOKENS):
            return usage.get("cost")
        read, written = (max(0, int(usage[name])) for name in TOKENS)
        if self.price:
            return (read * self.price[0] + written * self.price[1]) / 1e6
        return usage["cost"] if "cost" in usage else self._list_price(read, written)

    def _list_price(self, read: int, written: int) -> float | None:
        closed = _CLOSED_MODEL.fullmatch(self.model)
        if not closed and not self.base_url:
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(input_tokens=read, output_tokens=written)
        if self.base_url:
            with suppress(LookupError):
                return float(calc_price(usage, self.model, provider_api_url=self.base_url).total_price)
        with suppress(LookupError):
            return float(calc_price(usage, closed[1]).total_price) if closed else None
        return None

    def charge(self, summary: Summary, samples: Sequence[Sample]) -> None:
        """Put its cost in each sample's `usage`, and the total in the summary's."""
        for sample in samples:
            if (cost := self.cost(sample.usage)) is not None:
                sample.usage["cost"] = cost
        summary.usage = total_usage(samples)


def total_usage(samples: Sequence[Sample]) -> dict[str, float | None]:
    """A total is None unless every reply counts towards it, since a part would pass for the whole."""
    billed = [sample for sample in samples if any(name in sample.usage for name in TOKENS) or _has_reply(sample)]

    def total(name: str) -> float | None:
        known = billed and all(name in sample.usage for sample in billed)
        return round(sum(sample.usage[name] for sample in billed), 10) if known else None

    return {name: total(name) for name in (*TOKENS, "cost")}


def _has_reply(sample: Sample) -> bool:
    return sample.scored and bool(sample.response)
