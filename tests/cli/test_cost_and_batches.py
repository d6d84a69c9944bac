"""`--dry_run`, `--max_cost` and `--export_requests`."""

import json
import random
import zlib

import pytest

from punsuite.harness import batches
from punsuite.run_folder import read_samples, read_summary
from tests.support.mock_server import Call, MockServer, completion, error

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100}


@pytest.fixture
def run(cli, own_set):
    def call(server, *flags, model="mock", tasks="vpun_answer"):
        args = f"model={model}" + (f",base_url={server.url},max_retries=0" if server else "")
        return cli("run", "--model", "vpun_api", "--model_args", args, "--tasks", tasks, "--data", own_set, *flags)

    return call


def table(out):
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in out.splitlines() if "|" in line)
    return [dict(zip(header, row, strict=True)) for row in rows]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def only_run(output):
    (summary,) = output.rglob("summary.json")
    return read_summary(summary.parent), list(read_samples(summary.parent))


def test_a_dry_run_needs_no_key_and_writes_nothing(run, tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    status, out, _ = run(None, "--dry_run", "--repeats", 3, "--output_path", tmp_path, model="gpt-5")
    (row,) = table(out)
    assert (status, row["requests"], list(tmp_path.iterdir())) == (0, "12", [])
    assert row["output tokens"].endswith(f" to {12 * (64 + 8192)}") and row["cost"].startswith("$")
    judge = ("--metrics", "judge", "--judge_model", "gpt-4o", "--judge_base_url", "https://api.openai.com/v1")
    assert len(table(run(None, "--dry_run", *judge)[1])) == 2
    assert table(run(None, "--dry_run", model="my-own")[1])[0]["cost"] == "unknown"


def test_after_a_trial_the_estimate_is_what_the_rest_costs(run, tmp_path):
    flags = ("--price", "100,1000", "--gen_kwargs", "max_new_tokens=100", "--output_path", tmp_path)
    with MockServer(lambda call: completion("zebra", usage=USAGE)) as server:
        run(server, "--limit", 1, *flags)
        (row,) = table(run(server, "--dry_run", *flags)[1])
        assert (server.count, row["in journal"], row["requests"], row["cost"]) == (2, "2", "2", "$0.40 to $0.40")
        run(server, *flags)
    assert only_run(tmp_path)[0].usage == {"input_tokens": 4000, "output_tokens": 400, "cost": pytest.approx(0.8)}


def test_a_dry_run_counts_the_judges_requests(run, tmp_path):
    server = MockServer(lambda call: f"It is number {call.number}.\nAnswer: guess {call.number}")
    with server, MockServer(lambda call: "Verdict: yes") as judge:
        flags = ("--metrics", "judge", "--judge_model", "gpt-4o", "--judge_base_url", judge.url)
        flags += ("--metric_args", "judge_cache=none", "--output_path", tmp_path)
        asked, judged = table(run(server, "--dry_run", *flags, tasks="vpun_explain")[1])
        assert server.count == judge.count == 0
        run(server, *flags, tasks="vpun_explain")
    first_askings = [call for call in judge.calls if not any(call.text.startswith(f"{c.text}\n") for c in judge.calls)]
    assert (int(asked["requests"]), int(judged["requests"])) == (server.count, len(first_askings)) == (4, 12)
    assert judged["cost"].startswith("$")


def test_max_cost_stops_a_run_that_then_goes_on(cli, own_set, tmp_path):
    with MockServer(lambda call: completion("zebra", usage=USAGE), latency=0.02) as server:
        command = ("run", "--model", "vpun_api", "--model_args", f"model=m,base_url={server.url},num_concurrent=4")
        command += ("--data", own_set, "--tasks", "vpun_answer,vpun_explain", "--repeats", 5, "--output_path", tmp_path)
        status, _, err = cli(*command, "--price", "100,1000", "--max_cost", 1.9)
        assert (status, server.count, only_run(tmp_path)[0].coverage) == (1, 10, 0.5) and "--max_cost" in err
        assert (cli(*command, "--price", "100,1000", "--max_cost", 100)[0], server.count) == (0, 40)
        status, _, err = cli(*command, "--max_cost", 1)
        assert status == 2 and "--price" in err


def test_a_sweep_has_one_limit_and_a_price_for_each_model(cli, own_set, tmp_path):
    with MockServer(lambda call: completion("zebra", usage=USAGE)) as server:
        models = [
            {"model": "vpun_api", "model_args": {"model": name, "base_url": server.url, "num_concurrent": 1}}
            | {"price": [0, price]}
            for name, price in {"a": 1000, "b": 10000, "c": 1}.items()
        ]
        (tmp_path / "models.yaml").write_text(json.dumps({"models": models, "max_cost": 2, "repeats": 2}))
        flags = ("--tasks", "vpun_answer", "--data", own_set, "--output_path", tmp_path)
        assert cli("sweep", tmp_path / "models.yaml", *flags)[0] == 1
    assert "".join(call.body["model"] for call in server.calls) == "a" * 8 + "b" * 2


def test_max_cost_holds_with_more_requests_at_once_than_it_pays_for(run, tmp_path):
    with MockServer(lambda call: completion("zebra", usage=USAGE), latency=0.05) as server:
        status = run(server, "--repeats", 5, "--price", "100,1000", "--max_cost", 0.5, "--output_path", tmp_path)[0]
    assert (status, server.count) == (1, 3)


def test_a_finished_sweep_takes_a_new_price_and_asks_nothing(cli, own_set, tmp_path):
    command = ("sweep", tmp_path / "models.yaml", "--tasks", "vpun_answer", "--data", own_set)
    command += ("--output_path", tmp_path / "runs")
    with MockServer(lambda call: completion("zebra", usage=USAGE)) as server:
        model = {"model": "vpun_api", "model_args": {"model": "a", "base_url": server.url, "journal": "none"}}
        for price, cost in (({}, None), ({"price": [100, 0]}, 0.4), ({"price": [0, 2000]}, 0.8)):
            (tmp_path / "models.yaml").write_text(json.dumps([model | price]))
            assert cli(*command)[0] == 0
            assert (only_run(tmp_path / "runs")[0].usage["cost"], server.count) == (cost, 4)


def answer(call):
    choice = zlib.crc32(json.dumps(call.body, sort_keys=True).encode()) % 5
    if call.body["seed"] == 1234 and "breakfast" in call.text:
        return error(500, "overloaded")
    if choice == 0:
        return completion("The tiles read G, E, S and", "length")
    return completion("MAN is above BOARD.\nAnswer: man overboard" if choice % 2 else "Answer: zebra", reasoning="Hm.")


@pytest.mark.parametrize("names_the_plan", [True, False])
def test_export_then_score_equals_a_live_run(cli, run, own_set, tmp_path, names_the_plan):
    flags = ("--repeats", 4, "--gen_kwargs", "temperature=0.8", "--system_instruction", "Be brief.", "--price", "1,2")
    with MockServer(answer) as server:
        assert run(server, *flags, "--export_requests", tmp_path / "job.jsonl", tasks="vpun_explain")[0] == 0
        assert server.count == 0
        assert run(server, *flags, "--output_path", tmp_path / "live", tasks="vpun_explain")[0] == 1
    requests = lines(tmp_path / "job.jsonl")
    assert {(line["method"], line["url"]) for line in requests} == {("POST", "/v1/chat/completions")}
    assert sorted(json.dumps(line["body"]) for line in requests) == sorted(json.dumps(c.body) for c in server.calls)

    random.Random(0).shuffle(requests)
    files = {"results.jsonl": [], "errors.jsonl": []}
    for line in requests:
        got = answer(Call(line["body"], {}))
        record = {"id": "batch_req_1", "custom_id": line["custom_id"], "error": None}
        record["response"] = {"status_code": got.status, "request_id": "r", "body": got.body}
        files["results.jsonl" if got.status == 200 else "errors.jsonl"].append(json.dumps(record))
    for name, records in files.items():
        (tmp_path / name).write_text("\n".join(records))
    given = [tmp_path / name for name in (["job.plan.json"] if names_the_plan else []) + list(files)]
    assert cli("score", *given, "--price", "1,2", "--output_path", tmp_path / "batch")[0] == 1

    (live, live_samples), (batch, batch_samples) = only_run(tmp_path / "live"), only_run(tmp_path / "batch")
    assert {sample.status for sample in live_samples} == {"ok", "truncated", "failed"}
    for sample in (*live_samples, *batch_samples):
        sample.usage.pop("latency", None)
        sample.error = sample.error and "overloaded" in sample.error
    for ours, theirs in zip(batch_samples, live_samples, strict=True):
        assert vars(ours) == vars(theirs)
    assert {**vars(batch), "run": batch.run["settings"]} == {**vars(live), "run": live.run["settings"]}


@pytest.mark.parametrize(
    ("served", "is_the_same"), [("gpt-5-2025-08-07", True), ("gpt-5-mini-2025-08-07", False), ("gpt-5.1", False)]
)
def test_another_models_results_are_not_taken_for_the_exported_run(cli, run, tmp_path, served, is_the_same):
    assert "omit=temperature" in run(None, "--export_requests", tmp_path / "job.jsonl", model="gpt-5")[2]
    response = {"status_code": 200, "body": {**completion("zebra").body, "model": served}}
    records = [{"custom_id": line["custom_id"], "response": response} for line in lines(tmp_path / "job.jsonl")]
    files = [tmp_path / "errors.jsonl", tmp_path / "results.jsonl"]
    files[0].touch()
    files[1].write_text("\n".join(map(json.dumps, records)))
    assert cli("score", *files, "--output_path", tmp_path / "runs")[0] == (0 if is_the_same else 2)
    err = cli("score", tmp_path / "job.plan.json", *files, "--output_path", tmp_path / "runs")[2]
    assert (f"these results are from {served}" not in err) == is_the_same


def test_an_export_keeps_within_a_providers_limits(run, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "MOST_REQUESTS", 5)
    flags = ("--repeats", 3, "--export_requests")
    assert run(None, *flags, tmp_path / "few" / "job.jsonl", tasks="vpun_answer,vpun_explain")[0] == 0
    counts = {path.name: len(lines(path)) for path in (tmp_path / "few").glob("job.vpun_explain*.jsonl")}
    assert counts == {"job.vpun_explain.jsonl": 5, "job.vpun_explain.part2.jsonl": 5, "job.vpun_explain.part3.jsonl": 2}
    longest = max(len(line) for path in (tmp_path / "few").glob("*.jsonl") for line in path.read_text().splitlines())
    assert run(None, *flags, tmp_path / "small" / "job.jsonl", "--export_max_mb", 1.5 * longest / 1e6)[0] == 0
    files = list((tmp_path / "small").glob("*.jsonl"))
    assert max(path.stat().st_size for path in files) <= 1.5 * longest
    assert len({line["custom_id"] for path in files for line in lines(path)}) == 12
    assert "job.part2.jsonl" in run(None, "--export_requests", tmp_path / "small" / "job.jsonl")[2]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--follow_up"], "--follow_up"),
        (["--tasks", "vpun_refine"], "vpun_refine"),
        (["--model", "vpun_hf"], "vpun_api"),
        (["--export_max_mb", "0.0001"], "--export_max_mb"),
        (["--model_args", 'model=m,extra_body={"api_key": "sk-9fQ2x7Lm41Zp0RtY8cVb"}'], "secret"),
    ],
)
def test_what_a_batch_cannot_do_is_refused(run, tmp_path, flags, named):
    status, _, err = run(None, "--export_requests", tmp_path / "job.jsonl", *flags)
    assert (status, list(tmp_path.iterdir())) == (2, []) and named in err


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"repeats": 2', '"repeats": "N/A"', "`repeats`"),
        ('"task"', '"tusk"', "job.plan.json"),
        ("{", "[" * 9999, "plan"),
    ],
    ids=["value", "key", "deep"],
)
def test_a_damaged_plan_file_is_explained(cli, run, tmp_path, old, new, named):
    run(None, "--repeats", 2, "--export_requests", tmp_path / "job.jsonl")
    plan, results = tmp_path / "job.plan.json", tmp_path / "results.jsonl"
    plan.write_text(plan.read_text().replace(old, new))
    results.write_text('{"id": "m00001_p1#1", "response": "zebra"}')
    status, _, err = cli("score", plan, results, "--output_path", tmp_path)
    assert status == 2 and named in err
