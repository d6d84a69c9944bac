import json

import pytest

from punsuite.reply import Reply
from punsuite.run_folder import read_samples, read_summary
from punsuite.tasks.catalogue import find_task, find_tasks
from punsuite.tasks.conversation import messages
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.benchmark_sources import make_source
from tests.support.mock_server import MockServer

TASKS = [spec.name for spec in find_tasks(["vpun_puzzled*", "vpun_benchmarks", "vpun_math"])]


@pytest.fixture
def plan(tmp_path):
    def make(task, **options):
        return make_plan(task, Options(data=str(make_source(find_task(task).dataset, tmp_path)), **options))

    return make


def scores(plan, item, reply):
    return next(sample for sample in plan.score({item: Reply(reply)}) if sample.id == item).scores


@pytest.mark.parametrize("task", TASKS)
def test_an_import_and_its_source_are_ranked_together(task, plan, tmp_path, cli):
    direct, name = plan(task), find_task(task).dataset
    assert cli("data", "import", name, tmp_path / name, "--output_path", tmp_path / "imported")[0] == 0
    imported = make_plan(task, Options(data=str(tmp_path / "imported" / "puzzles.jsonl")))
    assert imported.heading().signature == direct.heading().signature


def test_the_worked_example_and_its_answer_are_not_scored(plan):
    oneshot = plan("vpun_puzzled_oneshot")
    assert [item.id for item in plan("vpun_puzzled").items] == list("123456")
    assert [item.id for item in oneshot.items] == list("2346")  # Puzzle 5 has puzzle 1's answer.
    example, reply, question = (message["content"][0] for message in messages(oneshot, oneshot.items[0]))
    assert example["url"].endswith("1.png") and question["url"].endswith("2.png")
    assert json.loads(reply["text"])["answer"] == "Top secret"


def test_papers_metrics_stand_beside_ours(plan):
    puzzled = scores(plan("vpun_puzzled"), "2", '{"reasoning": "It is cut.", "answer": "The pea split"}')
    assert (puzzled["accuracy"], puzzled["spaceless_match"]) == (1, 0)
    rebusbench = scores(plan("vpun_rebusbench"), "1", "top top secret")
    assert (rebusbench["exact_match"], rebusbench["set_f1"], rebusbench["token_f1"]) == (0, 1, 0.8)
    assert scores(plan("vpun_rebusbench"), "3", "car pet")["exact_match"] == 0


def test_rebus_gives_the_theme_and_breaks_down_by_it(plan):
    rebus = plan("vpun_rebus")
    replies = {"0001": "An ox and a ford: {{{Oxford}}}", "0002": "{{{Santa Fe de Bogotá}}}", "0003": "{{{eel}}}"}
    samples = rebus.score({key: Reply(text) for key, text in replies.items()})
    breakdowns = rebus.summarise(samples, "model").breakdowns
    assert "Marine life" in samples[2].prompt
    assert {theme: cell["value"] for theme, cell in breakdowns["theme"].items()} == {"Cities": 1, "Marine life": 0}
    assert set(breakdowns["difficulty"]) == {"easy", "hard"}


def test_columbus_sets_text_against_icon_and_shows_no_file_name(plan):
    columbus = plan("vpun_columbus")
    samples = columbus.score({item.id: Reply("(B)") for item in columbus.items})
    forms = columbus.summarise(samples, "model").breakdowns["form"]
    assert {form: cell["value"] for form, cell in forms.items()} == {"icon": 1, "text": 0}
    assert not any("_" in sample.prompt for sample in samples)


def test_a_users_template_is_in_the_signature(plan, tmp_path):
    (tmp_path / "paper.jinja").write_text("Category: {{ theme }}. Use {% raw %}{{{braces}}}{% endraw %}.")
    own = plan("vpun_rebus", template=str(tmp_path / "paper.jinja"))
    assert own.template.render(own.items[0]) == "Category: Cities. Use {{{braces}}}."
    assert own.heading().signature != plan("vpun_rebus").heading().signature


@pytest.mark.parametrize(
    ("item", "answer", "right"),
    [
        *[("3", "-5", 1), ("3", "5", 0), ("3", "−5.0", 1), ("9", "1.46 m", 1), ("9", "15", 0), ("9", "1.44", 0)],
        *[("8", "(B)", 1), ("8", "45°", 1), ("8", "A", 0), ("12", "B", 1), ("90", "-15", 1), ("90", "15", 0)],
    ],
)
def test_maths_answers_mind_signs_points_and_precision(plan, item, answer, right):
    assert scores(plan("vpun_math_answer"), item, f"Answer: {answer}") == {"accuracy": right}


@pytest.mark.parametrize("task", ["vpun_math_category", "vpun_math_answer", "vpun_math_reasoning"])
def test_ambiguous_problems_are_left_out(plan, task):
    assert [item.id for item in plan(task).items] == ["3", "8", "9", "12", "90"]


@pytest.mark.parametrize(("reply", "right"), [("GPS", 1), ("Geometry problem solving.", 1), ("GPS, MWP", 0)])
def test_a_category_is_named_by_code_or_in_words(plan, reply, right):
    assert scores(plan("vpun_math_category"), "8", reply)["accuracy"] == right


def test_reasoning_takes_the_best_reference_whatever_the_notation(plan):
    reply = r"Since $\angle A = 90^\circ$ and $\frac{1}{2} \times 90 = 45$, problem 3 comes to −5." + "\nAnswer: -5"
    found = scores(plan("vpun_math_reasoning"), "3", reply)
    assert [found[name] for name in ("bleu", "rougeL", "accuracy")] == pytest.approx([1, 1, 1])


def test_a_judge_rates_maths_reasoning_by_the_rubric(plan, tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))
    with MockServer(lambda call: "Logic: medium\nCorrectness: correct\nReadability: high") as server:
        settings = {"judge_model": "judge", "judge_base_url": server.url}
        rated = plan("vpun_math_reasoning", metrics=("rubric",), metric_args=settings)
        assert scores(rated, "8", "The angles are equal.\nAnswer: B")["rubric"] == pytest.approx(0.75)
    assert "(B) 45" in server.calls[0].text and "angle B" in server.calls[0].text


def test_no_prompt_of_a_real_set_gives_an_answer_away(shared_data):
    rebusbench = make_plan("vpun_rebusbench", Options(data=str(shared_data)))
    shown = [line.partition("stands for: ")[2] for line in rebusbench.template.source.splitlines() if line[0] == "-"]
    assert len(shown) == 3
    for answer in shown:
        samples = rebusbench.score({item.id: Reply(answer) for item in rebusbench.items})
        assert not any(sample.scores["accuracy"] for sample in samples)


def test_real_rebus_replies_score_as_their_authors_answers_do(shared_data, tmp_path, cli):
    expected = {"gpt4o": 38.7, "gemini": 12.3, "claude_haiku": 5.1, "llava_13b": 1.8, "cogvlm": 0.9, "qwen": 0.9}
    for file in (shared_data / "rebus" / "replies").iterdir():
        arguments = ("--task", "vpun_rebus", "--data", shared_data, "--duplicates", "last", "--output_path", tmp_path)
        assert cli("score", file, *arguments)[0] == 0
    found = {
        run.name: 100 * read_summary(run / "vpun_rebus").metrics["accuracy"]["value"] for run in tmp_path.iterdir()
    }
    assert found.pop("human") == pytest.approx(76.9, abs=0.05)
    assert found == pytest.approx(expected, abs=1.5)
    best = json.loads(cli("leaderboard", tmp_path, "--format", "json")[1])[0]
    assert (best["model"], best["rank"]) == ("human", 1)


def test_real_columbus_replies_are_scored_against_the_options_shown(shared_data, tmp_path, cli):
    file = shared_data / "columbus" / "replies" / "gpt-4o.jsonl"
    cli("score", file, "--task", "vpun_columbus", "--data", shared_data, "--output_path", tmp_path)
    rows = map(json.loads, file.read_text().splitlines())
    verdicts = {row["image"].removesuffix(".png"): row["authors_label"] == "correct" for row in rows}
    scored = [sample for sample in read_samples(tmp_path / "gpt-4o" / "vpun_columbus") if sample.scored]
    assert len(scored) >= 963
    assert sum(sample.scores["accuracy"] != verdicts[sample.id] for sample in scored) <= 5
