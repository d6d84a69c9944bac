import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.parse_replies import natural_replies
from punsuite import languages
from punsuite.files.puzzles import load_puzzles
from punsuite.languages import LANGUAGES
from punsuite.languages.guessing import guess_language
from punsuite.normalise import same_answer
from punsuite.parsing import parse_reply
from punsuite.records import Answer, Hop, Puzzle, PuzzleSet
from punsuite.reply import Reply
from punsuite.tasks.catalogue import find_task
from punsuite.tasks.follow_up import PROMPTS
from punsuite.tasks.options import Options
from punsuite.tasks.plan import Plan
from punsuite.tasks.prompts import DEFAULT_QUESTION, JOKE_QUESTION, TEMPLATE_FOLDER
from punsuite.tasks.references import reference_reply

CASES = Path(__file__).parent / "cases"
OTHERS = sorted(set(LANGUAGES) - {"en"})


def plan_for(gold, language=None, task="vpun_answer", options=None, **fields):
    puzzle = Puzzle("a", (Answer(gold),), extra={"language": language} if language else {}, **fields)
    return Plan(find_task(task), options or Options(), PuzzleSet("own", "own", (puzzle,)))


def rows(name):
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", rows("languages.jsonl"), ids=lambda case: case["language"])
def test_replies_in_each_language(case):
    [sample] = plan_for(case["gold"], case["language"]).score({"a": Reply(case["response"])})
    assert (sample.status, sample.scores["accuracy"]) == (case["status"], case["right"])


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("答案是“但是，这真的很好”。", "但是，这真的很好"),
        ("真是老钟表，真是太准了", "真是老钟表，真是太准了"),
        ("Soldado, aunque no estoy seguro.", "Soldado"),
        ("Veo un sol, pero no logro adivinar la palabra.", None),
        ("Palabra: SOL\nDibujo: un dado\n\nJuntos forman «soldado».", "soldado"),
    ],
)
def test_an_answer_loses_its_doubts_and_keeps_its_own_clauses(reply, answer):
    [sample] = plan_for("x", "es" if reply[0].isascii() else "zh").score({"a": Reply(reply)})
    assert sample.answer == answer


def test_no_wrong_reply_gets_credit_among_those_that_the_rules_were_not_fitted_to():
    for case in rows("languages-held-out.jsonl"):
        [sample] = plan_for(case["gold"], case["language"]).score({"a": Reply(case["response"])})
        assert case["right"] or not sample.scores["accuracy"], case


@pytest.mark.parametrize(
    ("answers", "counts"),
    [("کتابی پیراهن سرباز", "(2 fa, 1 ar)"), ("año camaleón soldado", "(3 en)"), ("café tea", None), ("福 鱼", None)],
)
def test_a_doubtful_guess_of_the_language_is_named(answers, counts, tmp_path, caplog):
    lines = [f"{number}.png,{answer}" for number, answer in enumerate(answers.split())]
    (tmp_path / "set.csv").write_text("\n".join(["image,answer", *lines]), "utf-8")
    load_puzzles(tmp_path / "set.csv")
    assert counts in caplog.text if counts else not caplog.text


def test_records_without_a_language_are_grouped_by_the_guess(tmp_path):
    (tmp_path / "set.csv").write_text("id,answer,language\na,año,es-MX\nb,福到了,nan\nc,tea,\n", "utf-8")
    plan = Plan(find_task("vpun_answer"), Options(), load_puzzles(tmp_path / "set.csv"))
    assert [item.puzzle.language for item in plan.items] == ["es", "zh", "en"]
    assert [sample.tags["language"] for sample in plan.score({})] == ["es-MX", "zh", "en"]


@pytest.mark.parametrize(
    ("language", "gold", "reply", "right"),
    [
        ("zh", "鸭子", "图中是一只鸭子。", True),
        ("zh", "一条龙", "一条龙", True),
        ("zh", "十", "十一", False),
        ("zh", "鸭子", "不是鸭子", False),
        ("fr", "pain", "On voit un pain.", True),
        ("fr", "13", "On voit 13.", True),
        ("fr", "pain", "L'image montre un seau.", False),
        ("es", "cama", "Un dibujo de una cama", True),
        ("fa", "سیب", "یک سیب", True),
    ],
)
def test_a_probe_forgives_the_words_that_lead_up_to_its_answer(language, gold, reply, right):
    hop = Hop("h1", "recognition", "?", (Answer(gold),), "")
    plan = plan_for("x", language, "vpun_perhop", hops=(hop,))
    [sample] = plan.score({plan.items[0].id: Reply(reply)})
    assert sample.scores["accuracy"] == right


@pytest.mark.parametrize(
    ("language", "reply", "letter"),
    [
        ("zh", "选C", "C"),
        ("zh", "不选C", None),
        ("zh", "选A或B", None),
        ("es", "A mi juicio, la opción correcta es la C.", "C"),
        ("es", "La opción A trata de otro tema. La respuesta es la C.", "C"),
        ("es", "La opción C no encaja.", None),
        ("es", "La C está sobre un sol.", None),
        ("fr", "Réponse C", "C"),
        ("en", "I think option C is wrong.", None),
        ("ru", "Подходит вариант B.", "B"),
        ("fa", "گزینه B", "B"),
    ],
)
def test_a_choice_is_read_in_the_languages_own_words(language, reply, letter):
    assert parse_reply(reply, expect="choice", options=("w", "x", "y", "z"), language=language).answer == letter


def test_natural_replies():
    counts = natural_replies(CASES / "languages-natural.jsonl")
    assert sorted(counts) == OTHERS and all(right >= 0.94 * total for right, total in counts.values())


@pytest.mark.parametrize(
    ("first", "second", "language", "same"),
    [
        ("pinata", "piñata", "en", True),
        ("cana", "caña", "es", False),
        ("CAN\u0303A", "la caña", "es", True),
        ("a mares", "mares", "es", False),
        ("cafe", "Café", "es", True),
        ("l’amour", "amour", "fr", True),
        ("lapin", "pin", "fr", False),
        ("ёлка", "елка", None, True),
        ("馬到成功", "马到成功", None, True),
        ("马到成功", "马倒成功", None, False),
        ("المدرسة", "مدرسه", "ar", True),
        ("سیب\u200cزمینی", "سيب زميني", None, True),
        ("۱۲", "12", "fa", True),
        ("rock & roll", "Rock and Roll", None, True),
        ("R&B", "RB", None, True),
        ("rock & roll", "rock or roll", None, False),
        ("sal & pimienta", "sal y pimienta", "es", True),
    ],
)
def test_folding(first, second, language, same):
    assert same_answer(first, second, language) == same_answer(second, first, language) == same


@pytest.mark.parametrize(
    ("gold", "fields", "language"),
    [
        ("福到了", {}, "zh"),
        ("подвал", {}, "ru"),
        ("سیب زمینی", {}, "fa"),
        ("مدرسة", {}, "ar"),
        ("ねこ背", {}, "und"),
        ("piñata", {}, "en"),
        ("4πcm", {}, "en"),
        ("8½", {}, "en"),
        ("4.40米", {"prompt": "How long is the ladder?"}, "en"),
        ("año", {"prompt": "¿Qué palabra se esconde en la imagen?"}, "es"),
        ("soldado", {"extra": {"language": "es-MX"}}, "es"),
        ("chapeau", {"extra": {"language": "French"}}, "fr"),
    ],
)
def test_a_records_language(gold, fields, language):
    assert Puzzle("a", (Answer(gold),), **fields).language == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("MAN above BOARD -> man overboard", "en"),
        ("The character 福 is upside down, so it reads 福到了.", "en"),
        ("Answer: c'est la vie", "en"),
        ('{"steps": [{"type": "recognition", "text": "Hay un sol y un dado."}], "answer": "soldado"}', "es"),
        ("On voit un chat et un pot.", "fr"),
        ("图中 MAN 在 BOARD 的上面，所以是 man overboard。", "zh"),
        ("Слово MAN стоит над словом BOARD.", "ru"),
        ("Das Wort MAN steht über dem Wort BOARD.", "und"),
    ],
)
def test_a_replys_language(text, language):
    assert guess_language(text) == language


def test_the_english_instructions_are_those_of_the_templates():
    sources = [
        *(path.read_text() for path in TEMPLATE_FOLDER.glob("*.jinja")),
        DEFAULT_QUESTION,
        JOKE_QUESTION,
        *PROMPTS.values(),
    ]
    assert [text for text in LANGUAGES["en"].instructions.values() if text not in "".join(sources)] == []


@pytest.mark.parametrize("code", OTHERS)
def test_puzzles_are_asked_and_read_in_their_language(code):
    assert LANGUAGES[code].instructions.keys() == LANGUAGES["en"].instructions.keys()
    for task in ("vpun_answer", "vpun_explain", "vpun_stepwise", "vpun_multihop", "vpun_refine", "vpun_confidence"):
        plan = plan_for("xyz abc", code, task)
        [sample] = plan.score({"a": Reply(reference_reply(plan.items[0], plan.spec.reply))})
        assert guess_language(sample.prompt) == code and " the " not in sample.prompt
        assert sample.scores["accuracy"] == 1
        assert guess_language(plan.follow_up_prompt(plan.items[0])) == code
        assert f"|language:{code}." in plan.heading().signature


def test_english_and_users_templates_stay_as_they_are(tmp_path):
    assert "language" not in plan_for("belief").heading().signature
    (tmp_path / "own.jinja").write_text("Reply with the word or phrase only.")
    plan = plan_for("soldado", "es", options=Options(template=str(tmp_path / "own.jinja")))
    assert plan.template.render(plan.items[0]) == "Reply with the word or phrase only."


@pytest.mark.parametrize(
    ("code", "question", "gold", "reply", "right"),
    [
        ("es", "¿Qué animal se ve en la imagen?", "gato", "El animal es un gato.", 1),
        ("es", "¿Está el sol encima del dado?", "sí", "Sí, está encima.", 1),
        ("es", "¿Está el sol encima del dado?", "sí", "No, está debajo.", 0),
        ("fr", "Quel animal voit-on ?", "chat", "Ce n'est pas un chat.", 0),
        ("zh", "图中是什么动物？", "马", "图中的动物是马。", 1),
    ],
)
def test_probes(code, question, gold, reply, right):
    plan = plan_for("xyz", code, "vpun_perhop", hops=(Hop(1, "recognition", question, (Answer(gold),)),))
    assert plan.score({"a:h1": Reply(reply)})[0].scores["accuracy"] == right


def test_a_language_is_added_with_one_file(tmp_path):
    (tmp_path / "de.yaml").write_text(
        "keep: ö\narticles: [der]\nreading: {states: ['Lösung lautet {answer}']}", "utf-8"
    )
    (tmp_path / "set.csv").write_text("id,answer,language\n1,Ohrwurm,de\n2,schön,de\n", "utf-8")
    (tmp_path / "m.csv").write_text("id,response\n1,Die Lösung lautet der Ohrwurm.\n2,schon\n", "utf-8")
    command = [sys.executable, "-m", "punsuite", "score", "m.csv", "--task", "vpun_answer", "--data", "set.csv"]
    environment = {**os.environ, "PUNSUITE_LANGUAGES": str(tmp_path), "PYTHONPATH": str(CASES.parents[1])}

    def score():
        return subprocess.run([*command, "--output_path", "runs"], cwd=tmp_path, env=environment, capture_output=True)

    assert b"language:de." in score().stdout
    samples = (tmp_path / "runs/m/vpun_answer/samples.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["scores"]["accuracy"] for line in samples] == [1, 0]
    (tmp_path / "de.yaml").write_text("articles: der")
    refusal = score()
    assert refusal.returncode == 2 and b"de.yaml is not a language file" in refusal.stderr


@pytest.mark.parametrize(
    ("code", "saying"),
    [
        ("es", "El tiempo es oro"),
        ("es", "Quien da primero da dos veces"),
        ("es", "Solo sé que no sé nada"),
        ("es", "No hay mal que por bien no venga"),
        ("fr", "Les bons comptes font les bons amis"),
        ("fr", "Tout ce qui brille n'est pas or"),
        ("fr", "Je pense, donc je suis"),
        ("fr", "C'est du gâteau"),
        ("fr", "C'est la vie"),
        ("fr", "un je ne sais quoi"),
        ("zh", "实事求是"),
        ("zh", "八仙过海，各显神通"),
        ("zh", "失败是成功之母"),
        ("zh", "外甥打灯笼——照旧"),
        ("ru", "Время — деньги"),
        ("ru", "Семь раз отмерь, один раз отрежь"),
        ("ar", "الوقت هو المال"),
        ("fa", "خواستن توانستن است"),
        ("en", "garage sale today"),
        ("en", "red car wash day"),
    ],
)
def test_a_saying_that_holds_a_cue_is_read_whole(code, saying):
    plan = plan_for(saying, code)
    for reply in (saying, f"{saying}.", reference_reply(plan.items[0], "prose")):
        assert plan.score({"a": Reply(reply)})[0].answer == saying


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_key_of_a_language_file_is_given_twice(code):
    text = (Path(languages.__file__).parent / f"{code}.yaml").read_text("utf-8")
    keys = re.findall(r"^(?:  )?\"?\w+\"?:", text.partition("\ninstructions:")[2], re.MULTILINE)
    assert len(keys) == len(set(keys))
