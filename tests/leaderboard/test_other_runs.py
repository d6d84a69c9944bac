"""Tables and the report for runs with draws, costs or follow-ups, and for sets with other fields or no answers."""

import json

import pytest

from punsuite.leaderboard.ranking import build_board
from punsuite.leaderboard.report import tradeoffs
from punsuite.leaderboard.report.evidence import gather
from punsuite.leaderboard.spending import amount_cell
from punsuite.reply import Reply
from punsuite.run_folder import write_run
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.leaderboard.simulated import edit_summary, hits, write_scores


def write(folder, task, reply_to, model="m", **options):
    plan = make_plan(task, Options(**options))
    samples = plan.score({item.id: Reply(reply_to(item)) for item in plan.items})
    return write_run(folder, plan.summarise(samples, model), samples)


def columns(markdown):
    """The first table, by heading."""
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.split("\n\n")[1].split("\n")
    )
    return {name.replace("\\", ""): [row[place].split(" [")[0] for row in rows] for place, name in enumerate(header)}


def report_block(cli, folder, name):
    assert cli("report", folder, "--output_path", folder / "r.html")[0] == 0
    text = (folder / "r.html").read_text(encoding="utf-8")
    return json.loads(text.split(f'id="{name}" data-encoding="json">')[1].split("</script>")[0])


def test_tokens_and_cost_are_given_for_each_solved_pun(cli, tmp_path):
    write_scores(tmp_path, "dear", hits(80), usage={"input_tokens": 60_000, "output_tokens": 100_000, "cost": 2.0})
    write_scores(tmp_path, "local", hits(50), usage={"input_tokens": 9000, "output_tokens": 1000, "cost": None})
    write_scores(tmp_path, "hopeless", hits(0), usage={"input_tokens": 100, "output_tokens": 100, "cost": 0.01})
    table = columns(cli("leaderboard", tmp_path)[1])
    assert (table["Tokens per solve"], table["$ per solve"]) == (["2,000", "200", "–"], ["0.0250", "–", "–"])
    first = json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])[0]
    assert (first["cost"], first["cost_per_solve"], first["tokens_per_solve"]) == (2, 0.025, 2000)
    dollars, tokens = tradeoffs.cost(gather(build_board(tmp_path), None)).exhibits
    assert {row[0].text: row[2].number for row in dollars.table.rows} == {"dear": 20, "hopeless": 0.1}
    assert len(tokens.table.rows) == 3
    flags = ("--no_cases", "--plots", tmp_path, "--plot_formats", "svg", "--output_path", tmp_path / "r.html")
    assert cli("report", tmp_path, *flags)[0] == 0
    assert "US dollars per 1,000 items" in (tmp_path / "cost-vpun_answer.svg").read_text()


def test_an_amount_is_never_rounded_to_nothing():
    assert [amount_cell(each).text for each in (0, 0.0000123, 1.5, 123456.7)] == ["0", "0.0000123", "1.50", "123,457"]


def right_in_draws(count):
    return lambda item: item.accepted[0] if (item.draw or 1) <= count else "zebra"


def test_runs_with_draws_are_ranked_paired_and_browsed_by_question(cli, tmp_path):
    few = {"limit": 6, "prompts": ("p1",)}
    four = write(tmp_path / "a", "vpun_answer", right_in_draws(1), "four", repeats=4, **few)
    write(tmp_path / "a", "vpun_answer", right_in_draws(4), "best", repeats=4, **few)
    out = cli("leaderboard", tmp_path)[1]
    table = columns(out)
    assert "6 items, 4 draws each" in out and table["Rank"] == ["1", "2"]
    assert (table["pass_at_k"], table["majority_accuracy"]) == (["100.0", "100.0"], ["100.0", "0.0"])
    once = write(tmp_path / "b", "vpun_answer", right_in_draws(1), "once", **few)
    [found] = json.loads(cli("compare", four, once, "--format", "json")[1])
    assert (found["n"], found["difference"]) == (6, 0.75)
    assert found["changed"][0]["answer_a"] == "zebra ×3, scrambled eggs ×1"
    write(tmp_path / "a", "vpun_perhop", right_in_draws(1), "four", limit=6)
    gap = json.loads(cli("diagnose", tmp_path / "a", "--format", "json")[1])[0]["composition_gap"]
    assert (gap["value"], gap["n"]) == (0.75, 24)
    items = report_block(cli, tmp_path, "items-0")
    assert len(items) == 6 and all("puzzle" in item and "#" not in item["id"] for item in items)


def test_the_follow_up_rate_and_its_reply_are_shown(cli, tmp_path):
    plan = make_plan("vpun_explain", Options(limit=2, prompts=("p1",), follow_up=True))
    first, second = plan.items
    replies = {
        first.id: Reply("Answer: eggs"),
        second.id: Reply("Let me look at each part, starting with the", "length"),
    }
    samples = plan.score({**replies, f"{second.id}+follow_up": Reply(second.accepted[0])})
    write_run(tmp_path, plan.summarise(samples, "m"), samples)
    assert columns(cli("leaderboard", tmp_path)[1])["follow_up_rate ↓"] == ["50.0"]
    assert [reply.get("follow_up") for reply in report_block(cli, tmp_path, "run-0")] == [None, second.accepted[0]]


def test_any_short_field_of_a_record_splits_the_scores(cli, tmp_path):
    puzzles = tmp_path / "set" / "answers.csv"
    puzzles.parent.mkdir()
    rows = [f"{n}.png,pun {n},{region},{'long ' * 20}" for n, region in enumerate(["north", "north", "south", ""])]
    puzzles.write_text("\n".join(["image,answer,Home Region,notes", *rows]))
    write(tmp_path / "runs", "vpun_answer", lambda item: "pun 0", data=str(puzzles))

    def split(*flags):
        status, out, err = cli("leaderboard", tmp_path / "runs", *flags)
        return columns(out) if status == 0 else err

    expected = {"Model": ["m"], "north": ["50.0"], "south": ["0.0"]}
    assert split("--by", "Home Region") == split("--by", "home_region") == expected
    assert "Home Region" in split("--by", "notes")


def test_a_models_size_splits_the_scores(cli, tmp_path):
    for model, size, count in [("a", "7B", 40), ("b", "7B", 20), ("c", "70B", 90)]:
        write_scores(tmp_path, model, hits(count), model_info={"size": size})
    table = columns(cli("leaderboard", tmp_path, "--by", "size")[1])
    assert (table["Size"], table["mean"]) == (["70B (1 model)", "7B (2 models)"], ["90.0", "30.0"])


def test_a_set_with_no_short_answers_is_ranked_by_its_explanations(cli, tmp_path):
    record = {"subject_id": "c1", "image": "c1.png", "multihop_reasoning": "The cat is doing its taxes."}
    (tmp_path / "puzzles.jsonl").write_text(json.dumps(record))
    write(tmp_path / "runs", "vpun_explain", lambda item: "The cat does taxes.", data=str(tmp_path / "puzzles.jsonl"))
    [row] = json.loads(cli("leaderboard", tmp_path / "runs", "--format", "json")[1])
    assert (row["rank"], row["metric"]) == (1, "rougeL")
    assert report_block(cli, tmp_path / "runs", "items-0")[0]["gold"] == "No short answer"
    assert report_block(cli, tmp_path / "runs", "run-0")[0]["verdict"] == "not graded"


def test_detection_shows_both_recalls_and_says_what_each_picture_holds(cli, tmp_path):
    write(tmp_path, "vpun_detect", lambda item: "yes", limit=4)
    table = columns(cli("leaderboard", tmp_path)[1])
    assert (table["pun_recall"], table["non_pun_recall"]) == (["100.0"], ["0.0"]) and "detection_f1" in table
    items = report_block(cli, tmp_path, "items-0")
    assert {item["gold"] for item in items} == {"Holds a pun", "Holds no pun"}
    assert all("puzzle" in item for item in items)
    assert "saw a pun that is not there" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("has_results", "cited"), [(True, 14), (False, 2)])
def test_punmemecn_cites_the_sources_own_results_where_they_are(cli, shared_data, tmp_path, has_results, cited):
    source = shared_data / "punmemecn" if has_results else tmp_path / "gone"
    folder = write(tmp_path, "vpun_punmemecn", lambda item: "yes", data=str(shared_data / "punmemecn"), limit=6)
    edit_summary(folder, data={"name": "punmemecn", "source": f"punmemecn:{source}"})
    table = columns(cli("leaderboard", tmp_path)[1])
    place = table["Model"].index("gpt-4o-2024-08-06 (published)")
    assert table["Rank"].count("cited") == cited and table["non_pun_recall"][place] == "35.7"


def test_stated_confidence_has_its_columns_and_a_reliability_plot(cli, tmp_path):
    def reply(item):
        is_known = item.puzzle.subject in ("m00001", "m00002", "m00003")
        return f"Answer: {item.accepted[0] if is_known else 'zebra'}\nConfidence: 95%"

    write(tmp_path, "vpun_confidence", reply, limit=4, prompts=("p1",))
    assert columns(cli("leaderboard", tmp_path)[1])["calibration_error ↓"] == ["20.0"]
    [exhibit] = tradeoffs.reliability(gather(build_board(tmp_path), None)).exhibits
    assert [cell.text for cell in exhibit.table.rows[0]] == ["m", "90 to 100%", "95.0", "75.0", "4"]
    assert cli("report", tmp_path, "--plots", tmp_path, "--plot_formats", "svg", "--output_path", tmp_path)[0] == 0
    assert "stated confidence" in (tmp_path / "reliability-vpun_confidence.svg").read_text()
