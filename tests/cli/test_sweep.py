import pytest

from punsuite.harness.sweep_file import read_sweep
from punsuite.run_folder import read_summary
from tests.support.mock_server import MockServer, error

SWEEP = """
tasks: [vpun_answer, vpun_explain]
prompts: [p1, p2]
limit: 2
models:
  - {model: vpun_api, model_args: {model: locked, base_url: URL}}
  - {model: vpun_api, model_args: "model=small,base_url=URL", family: Mock, size: 1B}
  - {model: vpun_api, model_args: {model: large, base_url: URL}, name: Large}
"""


def test_a_sweep_counts_survives_a_failing_model_and_resumes(cli, tmp_path):
    locked = ["locked"]
    with MockServer(lambda call: error(401, "bad key") if call.body["model"] in locked else "zebra") as server:
        (tmp_path / "models.yaml").write_text(SWEEP.replace("URL", server.url))
        command = ("sweep", tmp_path / "models.yaml", "--output_path", tmp_path / "runs")
        assert "24 requests" in cli(*command, "--dry-run")[1] and server.count == 0
        assert "12 requests" in cli(*command, "--dry-run", "--limit", "1")[1]

        status, out, err = cli(*command)
        assert status == 1 and "locked failed" in err and "small" in out and "Large" in out
        assert read_summary(tmp_path / "runs" / "small" / "vpun_explain").model_info == {"family": "Mock", "size": "1B"}
        assert "\n8 requests" in cli(*command, "--dry-run")[1]

        locked.clear()
        before = server.count
        status, out, _ = cli(*command)
        assert status == 0 and "locked" in out and server.count - before == 8


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("tasks: [vpun]", "`models:`"),
        pytest.param("models: " + "[" * 50_000, "nests more than", id="deep"),
        ("models: &m [{model: vpun_hf, model_args: {again: *m}}]", "nests more than"),
        pytest.param(
            "- &a0 [x]\n" + "".join(f"- &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "values", id="aliases"
        ),
        pytest.param("models: [{model: vpun_hf}]\nlimit: " + "9" * 5000, "not valid YAML", id="long number"),
        ("models: [{model: vpun_hf, famly: x}]", "model 1: unknown key 'famly'"),
        ("models: [{model: vpun_hf}, {model: vpun_hf}]", "its own `name`"),
        ("models: [{model: vpun_hf}]\nlimit: some", "`limit` must be a number"),
        ("models:\n  - {model_args: {api_key: sk-secret: :", "line 2"),
        ("models:\n  - model: vpun_hf\n    name: a\n    model: vpun_api", "line 4 is not valid YAML: `model` is given"),
    ],
)
def test_a_faulty_file_is_explained(cli, tmp_path, text, named):
    (tmp_path / "models.yaml").write_text(text)
    status, _, err = cli("sweep", tmp_path / "models.yaml", "--output_path", tmp_path)
    assert status == 2 and named in err and "models.yaml" in err and "sk-secret" not in err


def test_names_stay_as_typed_and_models_share_the_files_settings(tmp_path):
    (tmp_path / "mine.yaml").touch()
    (tmp_path / "models.yaml").write_text(
        "tasks: [vpun_answer, mine.yaml]\ngen_kwargs: {max_new_tokens: 9, temperature: 0.50}\nseed: 7\nmodels:\n"
        "  - &first {name: 3.10, family: no, model_args: {pretrained: 2025-01-31, revision: 0123}}\n"
        "  - {<<: *first, name: 3.1, gen_kwargs: max_new_tokens=20, seed: 8}\n"
    )
    sweep = read_sweep(tmp_path / "models.yaml")
    first, second = sweep.models
    assert (first.name, first.family, first.seed, second.name, second.seed) == ("3.10", "no", 7, "3.1", 8)
    assert first.args == second.args == {"pretrained": "2025-01-31", "revision": "0123"}
    assert second.gen_kwargs == {"max_new_tokens": 20, "temperature": 0.5}
    assert sweep.flags["tasks"] == f"vpun_answer,{tmp_path / 'mine.yaml'}"
