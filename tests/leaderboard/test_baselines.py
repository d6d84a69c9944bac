"""Published replies as runs: on invented sources in the real layouts, and on the real files where they are at hand."""

import csv
import json
import shutil

import pytest

from punsuite.leaderboard.citations import published_figures
from punsuite.leaderboard.runs import find_runs
from punsuite.tasks.shown_options import misquoted, options_in_prompt
from tests.conftest import ROOT
from tests.support.benchmark_sources import CHOICES, make_source

QUESTION = "Which word/phrase is conveyed in this image from the following options (either A, B, C, or D)?"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))


def baselines(cli, name, source, output, status=0):
    found, out, err = cli("baselines", name, source, "--output_path", output)
    assert found == status, err
    return {run.summary.model: run for run in find_runs(output)}, out, err


def accuracies(runs):
    return {model: run.summary.metrics["accuracy"]["value"] for model, run in runs.items()}


@pytest.fixture
def rebus(tmp_path):
    root = make_source("rebus", tmp_path)
    with (root / "eval_results.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["Filename", "Solution", "GPT-4V", "Gemini Pro 1.5", "Gemini Ultra 1.0", "Human"],
                ["0001.jpg", "OXFORD", "Oxford", "Leeds", "Oxford", "Oxford"],
                ["0002.jpg", "BOGOTA", "[[CONTENT FILTER]]", "Lima", "Lima", ""],
                ["0003.jpg", "SEAHORSE", "[[NONE]]", "eel", "eel", "sea horse"],
                ["0004.jpg", "STARFISH", "crab", "starfish", "crab", "starfish"],
            ]
        )
    (root / "model_outputs").mkdir()
    lines = [
        *("https://example.org/rebus/images/0001.jpg", "An ox, as in 0003.jpg, and a ford.", "{{{Oxford}}}", ""),
        *("./images/0002.jpg", "", "./images/0002.jpg", "{{{Bogota}}}", ""),
        *("Image: C:\\my files\\0003.png", "{{{eel}}}"),
    ]
    (root / "model_outputs" / "gemini_1.5_output.txt").write_bytes("\r\n".join(lines).encode())
    return root


def test_rebus_takes_raw_replies_and_else_the_answers_read_out(cli, rebus, tmp_path):
    runs, out, err = baselines(cli, "rebus", rebus, tmp_path / "runs")
    assert accuracies(runs) == {"GPT-4V": 0.25, "Gemini 1.5 Pro": 0.75, "human": 0.75}
    assert runs["GPT-4V"].summary.statuses["no_answer"] == 2 and "1 replies are not in gemini_1.5_output.txt" in err
    assert runs["Gemini 1.5 Pro"].samples[0].response == "An ox, as in 0003.jpg, and a ford.\n{{{Oxford}}}"
    assert "17.4" in out and "raw replies" in out and "answers read out" in out


def test_baselines_are_paired_with_a_users_run_but_never_ranked_with_it(cli, rebus, tmp_path):
    output, replies = tmp_path / "runs", tmp_path / "replies.csv"
    replies.write_text("id,response\n0001,Oxford\n0002,Bogota\n0003,seahorse\n0004,crab\n")
    flags = ("--task", "vpun_rebus", "--data", rebus, "--output_path", output)
    assert cli("score", replies, "--name", "GPT-4V", *flags)[0] == 0
    assert cli("baselines", "rebus", rebus, "--output_path", output)[0] == 0
    mine, *others = json.loads(cli("leaderboard", output, "--format", "json")[1])
    assert (mine["rank"], mine["metrics"]["accuracy"]["value"], len(others)) == (1, 0.75, 3)
    assert all(row["rank"] is None and "REBUS's prompt" in row["reason"] for row in others)
    theirs = next(row["path"] for row in others if row["model"] == "GPT-4V")
    status, out, _ = cli("compare", theirs, mine["path"], "--format", "json")
    assert (status, json.loads(out)[0]["difference"]) == (0, 0.5) and "REBUS's prompt" in out
    ranked = json.loads(cli("leaderboard", output, "--signature", "prompt:rebus", "--format", "json")[1])
    assert [bool(row["rank"]) for row in ranked] == [True] * 3


def test_scoring_a_baseline_again_keeps_it_a_baseline(cli, columbus, tmp_path):
    before, *_ = baselines(cli, "columbus", columbus, tmp_path / "runs")
    assert cli("score", tmp_path / "runs", "--output_path", tmp_path / "again")[0] == 0
    after = {run.summary.model: run for run in find_runs(tmp_path / "again")}
    assert accuracies(after) == accuracies(before)
    assert all(run.summary.signature == before[model].summary.signature for model, run in after.items())


def test_an_archive_serves_even_if_it_was_cached_without_replies(cli, rebus, tmp_path):
    archive = shutil.make_archive(tmp_path / "packed", "gztar", root_dir=tmp_path, base_dir="rebus")
    assert len(baselines(cli, "rebus", archive, tmp_path / "first")[0]) == 3
    [cached] = (path for path in (tmp_path / "cache" / "benchmarks").iterdir() if path.is_dir())
    shutil.rmtree(cached / "model_outputs")
    (cached / "eval_results.csv").unlink()
    (cached / ".contents.json").write_text('{"format_version": 1, "files": ["data.csv"]}')
    assert len(baselines(cli, "rebus", archive, tmp_path / "second")[0]) == 3


def test_what_cannot_be_done_is_said(cli, tmp_path):
    bare = make_source("rebus", tmp_path)
    mistakes = {("rebus", bare): "has no eval_results.csv", ("puzzled",): "rebus, columbus", ("rebus",): "git clone"}
    for arguments, message in mistakes.items():
        status, _, err = cli("baselines", *arguments, "--output_path", tmp_path / "runs")
        assert status == 2 and message in err


def asked(phrases):
    return f"{QUESTION}\n" + " ".join(f"({letter}) {text}" for letter, text in zip("ABCD", phrases, strict=True))


def lettered(phrases, right):
    options = dict(zip("ABCD", phrases, strict=True))
    return options, {letter: text for letter, text in options.items() if text == right}


def closed_record(image, phrases, right, field="gpt_response"):
    """The prompt has the options reversed, and the reply is right."""
    (options, correct), (_, answer) = lettered(phrases, right), lettered(phrases[::-1], right)
    reply = f"It is ({next(iter(answer))}) {right}."
    listed = {"options": options, "correct": correct, "image": f"/scratch/images/{image}", "label": "correct"}
    return {field: reply, "prompt": asked(phrases[::-1]), "answer": answer, **listed}


PUZZLES = [(image, phrases, phrases["ABCD".index(letter)]) for image, phrases, letter, _ in CHOICES]
ECHOES = {
    "llava": ("USER: <image>\n{}\nASSISTANT:", "ER:  \n{}\nASSISTANT: {}"),
    "llava-34b": ("<|im_start|>user\n<image>\n{}<|im_end|><|im_start|>assistant\n", "user\n \n{} assistant\n{}"),
    "fuyu": ("{}", "|SPEAKER||NEWLINE|<s> {}\x04\nA:\n{}"),
    "blip2": ("Question: {} Answer:", "Question: {} Answer: {}"),
    "mistral": ("Node 1 attributes: (text: A, repeat: 1)\n{}", "[INST] {} [/INST] ({})</s>"),
}


@pytest.fixture
def columbus(tmp_path):
    root = make_source("columbus", tmp_path)
    files = {}
    closed = [closed_record(*puzzle) for puzzle in PUZZLES]
    for key in ("image", "options", "correct"):
        closed[2][key], closed[3][key] = closed[3][key], closed[2][key]
    gemini = [closed_record(*puzzle, "gemini_pro_response") for puzzle in PUZZLES]
    gemini[0] |= {"gemini_pro_response": None, "label": "wrong"}
    files["prompt_1/closed_source_prompt_1.json"] = {"gpt-4o": closed, "gemini": gemini}
    for model, (template, echo) in ECHOES.items():
        records = []
        for image, phrases, right in PUZZLES:
            (options, correct), question = lettered(phrases[::-1], right), asked(phrases[::-1])
            said = {"prompt": template.format(question), "output": echo.format(question, next(iter(correct)))}
            records.append({"options": options, "correct": correct, "image": f"/data/{image}", **said})
        files[f"prompt_3/{model}_prompt_3.json"] = {"metadata": {"experiment": model}, "results": records}
    files["human/human_participant_2.json"] = [
        dict(zip(("options", "correct"), lettered(phrases, right), strict=True), image=image, output=phrases[0])
        for image, phrases, right in PUZZLES[:2]
    ]
    for name, content in files.items():
        path = root / "results" / "analysis" / "results" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    return root


def test_an_echo_with_other_spacing_is_cut_too(cli, columbus, tmp_path):
    path = columbus / "results/analysis/results/prompt_3/fuyu_prompt_3.json"
    content = json.loads(path.read_text())
    for record in content["results"]:
        record["output"] = f"{' '.join(record['prompt'].split()).replace('?', ' ?')} {next(iter(record['correct']))}"
    path.write_text(json.dumps(content))
    runs, _, _ = baselines(cli, "columbus", columbus, tmp_path / "runs")
    assert accuracies(runs)["fuyu (prompt 3)"] == 1


def test_columbus_goes_by_each_prompts_own_options_and_puzzle(cli, columbus, tmp_path):
    runs, _, err = baselines(cli, "columbus", columbus, tmp_path / "runs")
    opens = {f"{model} (prompt 3)": 1 for model in ECHOES}
    assert accuracies(runs) == {"gpt-4o (prompt 1)": 1, "gemini (prompt 1)": 0.75, **opens, "human 2": 0.5}
    assert "the prompt's are used" in err and "2 records name another image" in err
    assert len({runs[model].summary.signature for model in opens}) == 1


def test_a_run_on_part_of_a_set_is_compared_on_the_shared_items(cli, columbus, tmp_path):
    runs, *_ = baselines(cli, "columbus", columbus, tmp_path / "runs")
    status, out, _ = cli("compare", runs["human 2"].path, runs["gpt-4o (prompt 1)"].path, "--format", "json")
    [found] = json.loads(out)
    assert (status, found["n"], found["difference"]) == (0, 2, 0.5) and "the 2 items that both" in found["notes"]
    changed = [found["changed"][0][key] for key in ("gold", "answer_a", "answer_b")]
    assert changed == ["(B) over the moon", "(A) once in a blue moon", "(C) over the moon"]


def test_a_damaged_file_is_named_and_the_rest_is_read(cli, columbus, tmp_path):
    path = next(columbus.rglob("fuyu*"))
    path.write_text(path.read_text()[:200])
    runs, _, err = baselines(cli, "columbus", columbus, tmp_path / "runs", status=1)
    assert len(runs) == 7 and f"{path} is not whole JSON" in err


@pytest.mark.parametrize("dropped", [(), ("prompt", "answer"), ("prompt", "answer", "options", "correct")])
def test_score_trusts_the_prompt_and_else_says_that_replies_quote_other_options(cli, columbus, tmp_path, dropped):
    records = [{k: v for k, v in closed_record(*puzzle, "response").items() if k not in dropped} for puzzle in PUZZLES]
    (tmp_path / "replies.json").write_text(json.dumps(records))
    flags = ("--task", "vpun_columbus", "--data", columbus, "--output_path", tmp_path / "runs")
    status, _, err = cli("score", tmp_path / "replies.json", *flags)
    [run] = find_runs(tmp_path / "runs")
    assert (status, run.summary.metrics["accuracy"]["value"]) == (0, 0 if dropped else 1)
    assert ("the reply has (C) over the moon, but option C is 'moonwalk'" in err) == bool(dropped)


@pytest.mark.parametrize(
    "prompt",
    [
        "Pick one (either A or B).\n(A) up (B) up to\nReply with a letter.",
        "Pick one.\nA. up\nB. up to\n",
        "Pick one: A) up, B) up to. Say why.",
        "Example\nA: cat\nB: dog\n\nNow\nA: up\nB: up to",
    ],
)
def test_options_are_found_in_any_usual_list(prompt):
    assert options_in_prompt(prompt, ("up to", "up")) == ("up", "up to")


def test_a_quote_is_matched_by_its_longest_option():
    options = ("up", "up to", "down")
    assert misquoted("**(B) Up to** is best, unlike (A) up or (C).", options) is None
    assert misquoted('So: (A) "up to".', options) == "the reply has (A) up to, but option A is 'up'"


def test_the_real_rebus_baselines_are_near_the_published_figures(cli, shared_data, tmp_path):
    found = accuracies(baselines(cli, "rebus", shared_data / "rebus", tmp_path / "runs")[0])
    published = {model: figures["accuracy"] for model, figures in published_figures("vpun_rebus").items()}
    table = [line.split("|")[1:4] for line in cli("leaderboard", tmp_path / "runs")[1].splitlines()[4:10]]
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [row for row in table if f"| {' | '.join(cell.strip() for cell in row)} |" not in readme] == []
    assert len(found) == 17 and found == pytest.approx({**published, "human": 0.769}, abs=0.025)


def test_all_of_gpt_4os_real_columbus_replies_give_the_published_figure(cli, shared_data, tmp_path):
    """The source's file is at hand only in part, so the whole is rebuilt in its layout from an extract."""
    root = shutil.copytree(shared_data / "columbus", tmp_path / "columbus", ignore=shutil.ignore_patterns("images"))
    listed = {record["image"]: record for record in json.loads((root / "benchmark.json").read_text())}
    records = [
        {
            **listed[row["image"]],
            "gpt_response": row["response"],
            "prompt": asked(row["options"].values()),
            "answer": {row["correct"]: row["options"][row["correct"]]},
        }
        for row in map(json.loads, (root / "replies" / "gpt-4o.jsonl").read_text().splitlines())
    ]
    path = next(root.rglob("closed_source_prompt_1.json"))
    path.chmod(0o644)
    path.write_text(json.dumps({"gpt-4o": records}))
    runs, _, err = baselines(cli, "columbus", root, tmp_path / "runs")
    assert runs["gpt-4o (prompt 1)"].summary.n == 1008 and "45 records name another image" in err
    assert accuracies(runs)["gpt-4o (prompt 1)"] == pytest.approx(0.765, abs=0.005)
    assert accuracies(runs)["human 1"] == pytest.approx(99 / 105)
