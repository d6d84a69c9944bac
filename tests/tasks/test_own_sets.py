"""Styles on records and replies unlike the built-in ones."""

import pytest

from punsuite.errors import InputError
from punsuite.record_format import puzzles_from_records
from punsuite.records import PuzzleSet
from punsuite.reply import Reply
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.conversation import next_turn
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan
from punsuite.tasks.spec import TaskSpec


@pytest.fixture
def plan_of(tmp_path):
    def make(task, *records, **options):
        plain = {"answers": [{"value": "belief"}], "image": "a.png"}
        whole = [{"subject_id": f"s{number}", **plain, **record} for number, record in enumerate(records)]
        puzzles = PuzzleSet("own", "own", puzzles_from_records(whole, tmp_path, "own"))
        return Plan(find_task(task), Options(**options), puzzles)

    return make


def first_sample(plan, reply):
    return plan.score({plan.items[0].id: Reply(reply)})[0]


def hops(question, answer):
    return [{"hop_id": 1, "hop_type": "recognition", "question": question, "answers": [{"value": answer}]}]


@pytest.mark.parametrize(
    ("question", "answer", "reply", "right"),
    [
        ("Is there a cat?", "no", "No, there is no cat.", 1),
        ("Is there a cat?", "Yes", "Yes, a black one sits on the box.", 1),
        ("Is there a cat?", "no", "Yes, and there is no dog.", 0),
        ("Which word is written?", "NO", 'The word is "NO".', 1),
        ("How many bees are there?", "3", "There are three bees.", 1),
        ("How many bees are there?", "3", "Three or four", 0),
        ("Which number is written?", "3", "-3", 0),
        ("Which number is written?", "15", "1.5", 0),
        ("Which animal is shown, a cat or a dog?", "cat", "The animal is a cat.", 1),
        ("Which animal is shown, a cat or a dog?", "cat", "a dog, a cat", 0),
        ("Which letter is shown?", "A", "A capital A", 1),
        ("Which letter is shown?", "A", "It is a letter.", 0),
    ],
)
def test_probes(plan_of, question, answer, reply, right):
    plan = plan_of("vpun_perhop", {"test_queries": hops(question, answer)})
    assert first_sample(plan, reply).scores["accuracy"] == right


def test_each_wording_that_departs_from_its_subjects_hops_has_probes_of_its_own(plan_of):
    given = ["bee", "leaf", "leaf", "bee"]
    records = [{"subject_id": f"a_p{n}", "test_queries": hops("What?", each)} for n, each in enumerate(given, 1)]
    assert [item.id for item in plan_of("vpun_perhop", *records).items] == ["a:h1", "a_p2:h1", "a_p3:h1"]


@pytest.mark.parametrize(
    ("reply", "labels"),
    [
        ("- IR\n- PW", ["IR", "PW"]),
        ("It takes:\n1. **IR**: a bee is drawn\n2. Phonetics and wordplay\n3. TR: not needed", ["IR", "PW"]),
        ("**IR**, **PW**", ["IR", "PW"]),
        ('{"skills": ["IR", "PW"]}', ["IR", "PW"]),
        ("<think>\nTR\nSS\n</think>\nIR\nPW", ["IR", "PW"]),
        ("- IR: surely\n- PW: perhaps\nAnswer: IR", ["IR"]),
        ("\n".join(["AN", "FS", "IR", "LWM", "PW", "QMR", "SPR", "SS", "TO", "TR", "VMCR"]), []),
    ],
)
def test_a_list_of_skills_is_an_answer(plan_of, reply, labels):
    sample = first_sample(plan_of("vpun_category", {"skills": ["IR", "PW"]}), reply)
    assert sample.details["labels"] == labels and (sample.status == "ok") == bool(labels)


def test_a_label_is_not_named_by_a_longer_one_and_one_type_is_not_a_list(plan_of):
    plan = plan_of("vpun_category", {"category": "solid geometry"}, {"category": "geometry"})
    assert first_sample(plan, "It is solid geometry.").scores["accuracy"] == 1
    assert first_sample(plan, "- solid geometry\n- geometry").scores["accuracy"] == 0


def test_an_answer_given_as_a_letter_is_its_option_in_every_style(plan_of):
    record = {"answers": [{"value": "B"}], "options": ["catnap", "hot dog"]}
    assert first_sample(plan_of("vpun_answer", record), "Hot dog").scores["accuracy"] == 1
    assert plan_of("vpun_choice", record).items[0].accepted == ("B",)
    assert plan_of("vpun_choice", {**record, "options": ["B", "A"]}).items[0].accepted == ("A",)


def test_subsets_may_be_numbers_or_a_cell_of_names(plan_of):
    plan = plan_of("vpun_answer", {"subsets": 1}, {"subsets": "test, 1"}, {"subsets": [11]}, subset="1")
    assert [item.id for item in plan.items] == ["s0", "s1"]


def test_a_model_is_not_told_that_a_reply_which_scores_was_wrong(plan_of):
    plan = plan_of("vpun_refine", {})
    reply = f"{plan.template.render(plan.items[0])} belief"
    assert first_sample(plan, reply).scores["accuracy"] == 1
    assert next_turn(plan, plan.items[0], [Reply(reply)]) is None


def test_a_models_caption_comes_without_its_thinking(plan_of):
    plan = plan_of("vpun_selfcaption", {})
    turn = next_turn(plan, plan.items[0], [Reply("<think>It must be belief.</think>A bee and a leaf.")])
    assert turn.fields["caption"] == "A bee and a leaf."


@pytest.mark.parametrize("setting", [{"expect": "word"}, {"prompts": False}, {"shows_image": "false"}, {"args": [1]}])
def test_a_wrong_value_in_a_users_task_is_refused(setting):
    with pytest.raises(InputError, match=f"task mine: `{next(iter(setting))}` must be"):
        TaskSpec.from_config({"task": "mine", "punsuite": {"template": "answer.jinja", **setting}}, None)


def test_another_tasks_metric_is_refused_before_anything_is_asked(plan_of):
    with pytest.raises(InputError, match="'rounds' does not apply to vpun_answer"):
        plan_of("vpun_answer", {}, metrics=("rounds",))


def test_a_template_that_fails_is_named(plan_of, tmp_path):
    (tmp_path / "mine.jinja").write_text("{{ 1 / skills | length }}")
    with pytest.raises(InputError, match="mine.jinja, item s0"):
        first_sample(plan_of("vpun_answer", {}, template=str(tmp_path / "mine.jinja")), "")
