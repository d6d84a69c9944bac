from collections import Counter

import pytest

from benchmarks.parse_replies import columbus_differences, rebus_counts

# The accuracy of the answers that the authors of REBUS read from the same replies.
AUTHORS = {"gpt4o": 38.7, "gemini": 12.3, "claude_haiku": 5.1, "llava_13b": 1.8, "cogvlm": 0.9, "qwen": 0.9}


def test_rebus(shared_data):
    counts = rebus_counts(shared_data)
    accuracy = {name: 100 * count["right"] / count["puzzles"] for name, count in counts.items()}
    assert round(accuracy.pop("human"), 1) == 76.9
    assert accuracy == pytest.approx(AUTHORS, abs=1.5)
    total = sum(counts.values(), Counter())
    assert total["agreed"] / total["comparable"] >= 0.93
    assert total["invented"] / total["unanswered"] <= 0.12


def test_columbus(shared_data):
    differences, total = columbus_differences(shared_data)
    assert len(differences) / total <= 0.02
    assert set(differences) == {None}, "we differ only where the reply chooses no option"
