import json

from benchmarks.hop_matchers import main


def test_it_counts_false_credit_and_misses_by_kind(cases, tmp_path, capsys):
    pair = json.loads((cases / "hop-pairs.jsonl").read_text(encoding="utf-8").splitlines()[0])
    labelled = [
        {**pair, "response": "MAN is over BOARD.", "present": True, "kind": "para"},
        {**pair, "response": "MAN is over BOARD.", "present": False, "kind": "odd"},
        {**pair, "response": "I see nothing.", "present": True, "kind": "para"},
    ]
    path = tmp_path / "pairs.jsonl"
    path.write_text("\n".join(map(json.dumps, labelled)))
    assert main([str(path)]) == 0
    table = capsys.readouterr().out
    assert "| rules | **all** | 33.3% (1/3) | 100.0% (1/1) | 50.0% (1/2) | 0 |" in table
    assert "| rules | para | 50.0% (1/2) | - | 50.0% (1/2) | 0 |" in table


def test_a_pair_without_a_label_is_named(tmp_path, capsys):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"response": "x"}\n')
    assert main([str(path)]) == 2
    assert "line 1" in capsys.readouterr().err
