import json
from dataclasses import replace

import pytest

from punsuite.metrics.diagnosis import diagnose
from punsuite.results import Sample
from tests.support.scripted import Scripted, evaluate, samples_of


def answer(subject, right):
    return Sample(f"{subject}_p1", subject, "ok", scores={"accuracy": float(right)})


def probes(subject, *verdicts):
    kinds = zip(("text", "spatial", "multihop"), (*verdicts, 0), strict=True)
    return [
        Sample(
            f"{subject}:h{number}",
            subject,
            "failed" if right is None else "ok",
            scores={} if right is None else {"accuracy": float(right)},
            tags={"hop_category": kind, "hop_type": kind},
        )
        for number, (kind, right) in enumerate(kinds, 1)
    ]


def test_rates_have_their_stated_denominators():
    solved = {"a": 1, "b": 1, "c": 0, "d": 0, "e": 0, "f": 0, "g": 1, "h": 1}
    verdicts = {"a": (1, 1), "b": (1, 0), "c": (1, 1), "d": (0, 0), "e": (1, 0), "f": (1, None), "g": (1, 1)}
    twins = [Sample(f"{s}_p1", s, "ok", scores={"guess_rate": v}) for s, v in {"a": 1, "b": 0, "c": 1}.items()]
    found = diagnose(
        {
            "vpun_answer": [answer(*pair) for pair in solved.items()],
            "vpun_perhop": [probe for subject, pair in verdicts.items() for probe in probes(subject, *pair)],
            "vpun_twins": twins,
        }
    )
    rates = {name: (found[name]["value"], found[name]["n"]) for name in ("composition_gap", "lucky_rate", "guess_rate")}
    third = pytest.approx(1 / 3)
    assert rates == {"composition_gap": (third, 3), "lucky_rate": (third, 3), "guess_rate": (0.5, 2)}
    causes = {cause: figure["value"] for cause, figure in found["first_failing_hop"].items()}
    assert causes == {"combining": third, "spatial": third, "text": third}


def test_a_rate_with_no_cases_is_absent_with_the_reason():
    found = diagnose({"vpun_answer": [answer("a", 0)], "vpun_perhop": probes("a", 0, 1)})
    assert found["absent"] == {
        "composition_gap": "no puzzle had every probe right",
        "lucky_rate": "no probed puzzle was solved",
        "guess_rate": "needs a run of vpun_twins",
    }
    assert not set(found["absent"]) & set(found)


def test_the_command_pairs_stored_runs(cli, tmp_path):
    from punsuite.reply import Reply
    from punsuite.run_folder import write_run
    from punsuite.tasks.options import Options
    from punsuite.tasks.plan import make_plan

    for task in ("vpun_answer", "vpun_perhop"):
        plan = make_plan(task, Options(limit=4))
        samples = plan.score({item.id: Reply(item.accepted[0] if item.hop else "zebra") for item in plan.items})
        write_run(tmp_path, plan.summarise(samples, "model"), samples)
        if task == "vpun_answer":
            assert cli("diagnose", tmp_path)[0] == 2
    status, out, _ = cli("diagnose", tmp_path, "--format", "json")
    assert status == 0 and json.loads(out)[0]["composition_gap"]["value"] == 1
    assert all("combining" in cli("diagnose", tmp_path, "--format", name)[1] for name in ("md", "csv", "latex", "html"))


def test_a_wording_with_hops_of_its_own_is_never_paired_with_its_subjects():
    own = [Sample("a_p2:h1", "a", "failed", tags={"hop_type": "spatial"})]
    answers = [answer("a", 1), Sample("a_p2", "a", "ok", scores={"accuracy": 0.0})]
    gap = diagnose({"vpun_answer": answers, "vpun_perhop": probes("a", 1, 1) + own})["composition_gap"]
    assert (gap["value"], gap["n"]) == (0, 1)


def test_each_draw_is_paired_with_the_same_draw_of_the_probes():
    def drawn(samples, draw):
        return [replace(sample, id=f"{sample.id}#{draw}", draw=draw) for sample in samples]

    answers = drawn([answer("a", 1)], 1) + drawn([answer("a", 1)], 2)
    repeated = drawn(probes("a", 1, 1), 1) + drawn(probes("a", 1, 0), 2)
    assert diagnose({"vpun_answer": answers, "vpun_perhop": repeated})["lucky_rate"]["value"] == 0.5
    assert diagnose({"vpun_answer": answers, "vpun_perhop": probes("a", 1, 0)})["lucky_rate"]["n"] == 2


@pytest.mark.parametrize(("offset", "limit", "whole"), [(0, 4, 1), (0, 5, 2), (1, 4, 1), (0, 2, 1), (3, 2, 0)])
def test_a_chain_that_lmms_evals_limit_cut_is_left_out(tmp_path, monkeypatch, own_set, offset, limit, whole):
    hop = {"hop_type": "recognition", "question": "What?", "answers": [{"value": "box"}]}
    image, answers = str(own_set.parent / "images" / "m00001.png"), [{"value": "big deal"}]
    records = [
        {"subject_id": name, "image": image, "answers": answers, "test_queries": [{**hop, "hop_id": n} for n in ids]}
        for name, ids in {"a": (1, 2), "b": (1, 2, 3)}.items()
    ]
    (tmp_path / "puzzles.jsonl").write_text("\n".join(map(json.dumps, records)))
    monkeypatch.setenv("PUNSUITE_DATA", str(tmp_path / "puzzles.jsonl"))
    results = evaluate(Scripted(lambda doc, text, images: "box"), "vpun_perhop", offset=offset, limit=limit)
    asked = [Sample.from_record(record) for record in samples_of(results, "vpun_perhop").values()]
    found = diagnose({"vpun_answer": [answer("a", 0), answer("b", 0)], "vpun_perhop": asked})
    assert found.get("composition_gap", {"n": 0})["n"] == whole


def test_a_probe_that_the_grader_could_not_read_leaves_its_puzzle_out():
    unread = probes("b", 1, 1)
    unread[0].scores, unread[0].unscored = {}, {"accuracy": "the reply is in another language"}
    found = diagnose({"vpun_answer": [answer("a", 0), answer("b", 0)], "vpun_perhop": probes("a", 1, 1) + unread})
    assert found["composition_gap"]["n"] == 1
