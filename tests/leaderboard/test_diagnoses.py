"""Which runs a diagnosis uses, and what it says of the others."""

import json
from dataclasses import replace

import pytest

from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report import sections
from punsuite.leaderboard.report.evidence import gather
from punsuite.metrics.diagnosis import diagnose
from punsuite.reply import Reply
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan


def write(folder, task, is_right, *, model="m", answered=None, **options):
    """A run on eight puns. `is_right` is asked with each item's number and the item."""
    plan = make_plan(task, Options(**{"limit": 8, "prompts": ("p1",), **options}))
    replies = {
        item.id: Reply(f"Answer: {item.accepted[0] if is_right(number, item) else 'zebra'}")
        for number, item in enumerate(plan.items[:answered])
    }
    samples = plan.score(replies)
    return write_run(folder, plan.summarise(samples, model), samples)


def always(number, item):
    return True


def the_first(count):
    return lambda number, item: number < count


@pytest.fixture
def runs(tmp_path):
    write(tmp_path / "monday", "vpun_answer", the_first(6))
    write(tmp_path / "monday", "vpun_perhop", always)
    write(tmp_path / "monday", "vpun_multihop", the_first(1))
    return tmp_path


def diagnosed(cli, folder):
    status, out, err = cli("diagnose", folder, "--format", "json")
    return status, {found["model"]: found for found in json.loads(out)}, err


@pytest.mark.parametrize("limit", [8, 20])
def test_an_abandoned_second_run_changes_nothing(cli, runs, limit):
    status, before, _ = diagnosed(cli, runs)
    assert status == 0 and before["m"]["composition_gap"]["value"] == 0.25
    abandoned = write(runs / "friday", "vpun_answer", always, answered=2, limit=limit)
    status, after, err = diagnosed(cli, runs)
    assert (status, after) == (1, before) and str(abandoned) in err
    [exhibit] = sections.answer_against_multihop(gather(build_board(runs), None)).exhibits
    assert [[cell.text for cell in row[:3]] for row in exhibit.table.rows] == [["m", "75.0", "12.5"]]


def test_two_complete_runs_each_get_a_whole_row(cli, runs):
    write(runs / "friday", "vpun_answer", the_first(2))
    status, found, _ = diagnosed(cli, runs)
    gaps = {label: figures["composition_gap"]["value"] for label, figures in found.items()}
    assert (status, gaps) == (0, {"m (monday)": 0.25, "m (friday)": 0.75})
    for flags in ([], ["--by", "style"]):
        table = cli("leaderboard", runs, *flags)[1].split("\n\n")[1]
        assert len(table.splitlines()) == 4 and "–" not in table
    write(runs / "friday", "vpun_perhop", the_first(0))
    found = diagnosed(cli, runs)[1]
    assert {label: figures["lucky_rate"]["value"] for label, figures in found.items()} == {
        "m (monday)": 0,
        "m (friday)": 1,
    }


def test_each_row_names_its_task_and_counts(cli, runs):
    rates, hops = (part.split("\n\n")[1].splitlines()[2] for part in cli("diagnose", runs)[1].split("###")[1:])
    assert "vpun_answer" in rates and "of 8" in rates and "of 6" in rates
    assert [cell.strip() for cell in hops.split("|")[-3:-1]] == ["vpun_answer", "2"]


SPOILED = {
    "samples": (lambda run: (run / "samples.jsonl").write_text("{"), "samples are damaged"),
    "no samples": (lambda run: (run / "samples.jsonl").unlink(), "no samples"),
    "summary": (lambda run: (run / "summary.json").write_text("{"), "not a readable summary"),
}


@pytest.mark.parametrize("kind", SPOILED)
def test_a_damaged_run_is_named_and_the_status_is_one(cli, runs, kind):
    write(runs, "vpun_answer", always, model="other")
    spoil, message = SPOILED[kind]
    spoil(probes := write(runs, "vpun_perhop", always, model="other"))
    status, out, err = cli("diagnose", runs)
    assert status == 1 and message in err and str(probes) in err and message in out


def test_a_differently_signed_run_is_named_and_the_status_is_one(cli, runs):
    write(runs, "vpun_answer", always, model="other")
    probes = write(runs, "vpun_perhop", always, model="other", limit=4)
    status, found, err = diagnosed(cli, runs)
    assert (status, list(found)) == (1, ["m"]) and f"({probes}): different signature" in err


def test_a_model_that_was_never_probed_is_named_but_is_no_fault(cli, runs):
    write(runs, "vpun_answer", always, model="other")
    status, found, err = diagnosed(cli, runs)
    assert (status, list(found)) == (0, ["m"]) and "no diagnosis of other" in err


def test_the_two_guessing_figures_have_two_names(cli, runs):
    write(runs, "vpun_twins", always)
    for name in ("md", "csv"):
        out = cli("diagnose", runs, "--format", name)[1]
        assert "solved_by_guessing" in out and "guess_rate" not in out
    found = diagnosed(cli, runs)[1]["m"]
    assert found["solved_by_guessing"] == found["guess_rate"]


def test_the_ladder_blames_the_step_that_loses_most_in_the_names_of_the_hops(tmp_path):
    def with_every_hint(count):
        return lambda number, item: item.id.endswith(":wordplay") and number // 4 < count

    write(tmp_path, "vpun_ladder", with_every_hint(2), model="cannot combine")
    write(tmp_path, "vpun_ladder", with_every_hint(7), model="cannot pun")
    write(tmp_path, "vpun_perhop", always)
    evidence = gather(build_board(tmp_path), None)
    stages, losses = (exhibit.table for exhibit in sections.ladder(evidence).exhibits)
    assert {row[0].text: row[-1].text for row in losses.rows} == {
        "cannot combine": "combining",
        "cannot pun": "linguistic",
    }
    steps = ["recognition", "spatial", "linguistic", "combining"]
    assert losses.header[1:-1] == steps and stages.header[1:] == ["no hints", *steps[:3]]
    assert sections.hop_types(evidence).exhibits[0].table.header[-4:] == steps


@pytest.mark.parametrize("combining", [True, False], ids=["with a combining hop", "without"])
def test_a_puzzle_whose_probes_are_not_all_there_is_no_whole_chain(combining):
    answers, probes = (
        (plan := make_plan(task, Options(limit=3, prompts=("p1",)))).score(
            {item.id: Reply(item.accepted[0] if item.hop else "zebra") for item in plan.items}
        )
        for task in ("vpun_answer", "vpun_perhop")
    )
    if not combining:
        probes = [replace(probe, tags={**probe.tags, "hop_type": "linguistic"}) for probe in probes]
    last = next(number for number, probe in enumerate(probes) if probe.subject == probes[-1].subject)

    def chains(kept):
        return diagnose({"vpun_answer": answers, "vpun_perhop": kept}).get("composition_gap", {}).get("n")

    assert [chains(kept) for kept in (probes, probes[: last + 1], probes[1:], probes[:1])] == [3, 2, 2, None]
