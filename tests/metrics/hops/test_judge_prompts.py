"""The judge's prompts, through the verdicts that a strong model gave on them without sight of the labels.

The verdicts are stored under their prompts' digests, so a changed prompt needs new ones.
"""

import json
from pathlib import Path

from punsuite.storage import digest
from punsuite.tasks.audit import audit
from punsuite.tasks.audit_labels import read_labels
from tests.support.mock_server import MockServer, error

HELD_OUT = Path(__file__).with_name("held_out")


def test_a_strong_judge_agrees_with_the_labels():
    rows = read_labels([HELD_OUT / "builtin.jsonl"])
    every_third = sorted({row.puzzle.subject for row in rows})[::3]
    stored = [json.loads(line) for line in (HELD_OUT / "judge-replies.jsonl").read_text(encoding="utf-8").splitlines()]
    replies = {each["prompt"]: each["reply"] for each in stored}
    with MockServer(lambda call: replies.get(digest(call.text)) or error(400)) as server:
        settings = {"hop_matcher": "judge", "judge_model": "m", "judge_base_url": server.url, "judge_cache": "none"}
        result = audit([row for row in rows if row.puzzle.subject in every_third], settings)
    figures = result.figures()
    assert result.unscored == 0
    assert figures["hop_agreement_imperfect"]["value"] >= 0.9 and figures["probe_agreement"]["value"] >= 0.97
