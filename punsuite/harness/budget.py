"""`--max_cost`: no further request is sent once the money is spent."""

from __future__ import annotations

import math

from punsuite.chat.client import Budget
from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.ranks import rank_count
from punsuite.prices import Pricing
from punsuite.reply import Reply


class CostLimit(Budget):
    """Counts what this command pays the evaluated models. Each rank may spend an equal part."""

    needs_a_first_cost = True

    def __init__(self, dollars: float) -> None:
        if not 0 <= dollars < math.inf:
            raise InputError(f"--max_cost is a number of US dollars, such as 2.50, not {dollars:g}")
        self.dollars = dollars
        self.spent = 0.0
        self.has_refused = False
        self._pricing = Pricing()
        self._under_way = self._paid_for = 0
        self._spent_before = 0.0

    def use_prices(self, pricing: Pricing) -> None:
        if pricing.cost({"input_tokens": 1, "output_tokens": 1}) is None:
            raise InputError(
                f"--max_cost needs the price of {pricing.model}, which is not known; "
                "give --price IN,OUT in dollars for a million tokens"
            )
        # Another model or task has another mean cost.
        self._pricing, self._spent_before = pricing, self.spent
        self._under_way = self._paid_for = 0

    def is_spent(self) -> bool:
        """It is asked once before each request. Those under way count at the mean cost so far."""
        mean = (self.spent - self._spent_before) / max(1, self._paid_for)
        self.has_refused |= self.spent + self._under_way * mean >= self.dollars / rank_count()
        self._under_way += 1
        return self.has_refused

    def charge(self, reply: Reply) -> None:
        self._under_way -= 1
        if (cost := self._pricing.cost(reply.usage)) is not None:
            self.spent += cost
            self._paid_for += 1
        elif reply.text and not reply.error:
            raise PunsuiteError("the server reports no token counts, so --max_cost cannot be kept; run without it")
