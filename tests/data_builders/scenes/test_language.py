import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite.data_builders.scenes.labels import label_puns
from punsuite.data_builders.scenes.language import parse_puns, read_puns
from punsuite.data_builders.scenes.pen import Pen
from punsuite.data_builders.scenes.svg import to_svg
from punsuite.data_builders.scenes.tree import Node
from punsuite.data_builders.scenes.twins import twin_of
from punsuite.data_builders.scenes.vocabulary import Vocabulary
from punsuite.errors import InputError


def labelled(line):
    return label_puns(parse_puns(line), Vocabulary())[0]


def test_a_line_has_an_id_answers_a_scene_and_flags():
    first, second = parse_puns('# note\n\nx7: a b ; c | over(A, "B|\\"C") | mini\n  four | “4”~for\n')
    assert (first.id, first.answers, first.flags) == ("x7", ("a b", "c"), {"mini"})
    assert first.scene == Node("over", parts=(Node("word", "A"), Node("text", 'B|"C')))
    assert (second.id, second.origin) == ("m00002", "specs, line 4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding, newline):
    (tmp_path / "p.txt").write_bytes(f"cafe\u0301 noir | red(A){newline}b | red(B){newline}".encode(encoding))
    assert [pun.answer for pun in read_puns(tmp_path / "p.txt")] == ["café noir", "b"]


@pytest.mark.parametrize(
    ("scene", "problem"),
    [
        ("ovr(MAN, BOARD)", "unknown device 'ovr'; try over"),
        ("over(MAN)", r"write over\(PART, PART\)"),
        ("over(MAN, BOARD", r"expected '\)'"),
        ("MAN BOARD", "expected '.' between parts"),
        ('over("MAN, BOARD)', "not closed"),
        ('over("", BOARD)', "is empty"),
        ("", "found the end of the line"),
        ("over(MAN, BOARD) | tiny", "unknown flag"),
        ("over(BOARD, MAN)", 'reads "board o[a-z]+ man"'),
        ("over(man, bord)", "does not spell"),
        ("= over(man, bord)", "unknown icon 'bord'; did you mean bird"),
        ("MAN + OVER + BOARD", "simply shows"),
        ("~ man + OVER + BOARD", "already spells"),
        ("= over(MAN, MAN)", "are the same"),
        ("= up(man)", "takes a text"),
        ("= up(A)", "at least two letters"),
        ("= times(40, man)", "from 2 to 12"),
        ("= red(blue(MAN))", "only one colour"),
        ("= scramble(MAN, MAX)", "not another order"),
        ("= scramble(AA)", "not another order"),
        ('= missing(MAN, "M_X")', "is not MAN with _"),
        ("= minus(man, X)", "exactly once"),
        ("(" * 500, "too long"),
    ],
)
def test_a_fault_names_the_pun(scene, problem):
    with pytest.raises(InputError, match=rf'specs, line 1: pun m00001 \("man overboard"\): .*{problem}'):
        labelled(f"man overboard | {scene}")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("# nothing", "no puns"),
        ("over(MAN, BOARD)", "expected `ANSWER | SCENE`"),
        ("a1: x | red(A)\nA1: y | red(B)", "already used at specs, line 1"),
        ("x\0 | red(A)", "control character"),
        ("a_p1: x | red(A)", "cannot end in _pN"),
    ],
)
def test_faults_of_a_file(text, problem):
    with pytest.raises(InputError, match=problem):
        parse_puns(text)


def test_inner_articles_and_possessives_may_vary():
    assert labelled("fly in the ointment | in(fly, OINTMENT)").accepted[1:] == ("fly in ointment", "fly in an ointment")
    assert {"egg on her face", "egg on the face"} < set(labelled("egg on your face | over(egg, face)").accepted)


def test_a_picture_of_the_answer_is_not_a_pun():
    with pytest.raises(InputError, match="simply shows"):
        labelled("peanut | P~pea + nut")


def test_hops_of_a_position_pun():
    puzzle = labelled("I understand | under(I, STAND)")
    assert [(hop.category, hop.question, hop.accepted[0], hop.depends_on) for hop in puzzle.hops[:3]] == [
        ("text", "What does the lower text say?", "I", ()),
        ("text", "What does the upper text say?", "STAND", ()),
        ("spatial", "Where is the letter I relative to the word STAND?", "below", (1, 2)),
    ]
    assert puzzle.hops[3].reasoning == 'Put together, "I", "under" and "stand" give "I understand".'
    assert (puzzle.skills, puzzle.difficulty, puzzle.options) == (("SPR", "TR"), "easy", ())


def test_a_hop_that_spells_the_answer_has_a_hint_that_does_not():
    sound = labelled("belief | ~ bee + leaf").hops[2]
    assert sound.reasoning == 'Said aloud, "bee leaf" sounds like "belief".'
    assert "bee leaf" in sound.extra["hint"] and "belief" not in sound.extra["hint"]


def test_a_question_is_reworded_where_it_would_leak():
    assert labelled("hypertext | big:hyper(TEXT)").hops[0].question == "Read out the writing, leaving aside repeats."


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("tenants | times(10, ant)", "ants"),
        ("six feet under | = times(6, foot)", "feet"),
        ("bluebell flower | = blue(bell)", "blue bell"),
        ("feedback | back(FEED)", "DEEF"),
        ("before | 4~before", "four"),
    ],
)
def test_a_recognition_probe_accepts_what_is_literally_there(line, reply):
    assert reply in labelled(line).hops[0].accepted


def test_one_question_about_two_effects_accepts_either():
    broken, crossed = labelled("unbroken line | = no(broken(LINE))").hops[1:3]
    assert "crossed out" in broken.accepted and "broken" in crossed.accepted


@pytest.mark.parametrize(
    ("line", "devices", "difficulty"),
    [
        ("starfish | star + fish", ["compound"], "easy"),
        ("scar | S + car", ["addition"], "easy"),
        ("pillow | ~ pill + O", ["sound"], "medium"),
        ("empty | ~ M + T", ["letter name"], "medium"),
        ("forgive | times(4, GIVE)", ["count", "sound"], "hard"),
        ("no idea | no(bulb=idea)", ["metaphor", "negation"], "medium"),
    ],
)
def test_devices_and_difficulty_follow_from_the_structure(line, devices, difficulty):
    puzzle = labelled(line)
    assert (puzzle.extra["devices"], puzzle.difficulty) == (devices, difficulty)


@pytest.mark.parametrize(
    ("line", "twin"),
    [
        ("man overboard | over(MAN, BOARD)", "over(BOARD, MAN)"),
        ("red carpet | red(car + PET)", "blue(car + PET)"),
        ("hiccup | ~ up(HICK)", "~ down(HICK)"),
        ("starfish | star + fish", None),
        ("heartless | no(heart)", None),
        ("big top; little top | big(TOP)", None),
        ("man overboard | over(MAN, BOARD) | no-twin", None),
    ],
)
def test_a_twin_changes_one_device_and_must_break_the_pun(line, twin):
    [pun] = parse_puns(line)
    found = twin_of(pun)
    assert (found and found[0].scene) == (twin and parse_puns(f"{pun.answer} | {twin}")[0].scene)


PIECES = ["over(", "in(", "times(", "red(", "scramble(", "minus(", "up(", "(", ")", ")", ",", "+", "~", "=", ":"]


@given(st.lists(st.sampled_from([*PIECES, "bee", "AB", "B", "3", '"?"', '"', "|"]), max_size=9))
def test_any_line_gives_a_puzzle_or_a_message(pieces):
    try:
        [pun] = parse_puns(f"some answer | = {' '.join(pieces)}")
        [puzzle] = label_puns([pun], Vocabulary())
    except InputError as error:
        assert "some answer" in str(error)
    else:
        assert puzzle.hops[-1].accepted == ("some answer",) and to_svg(pun.scene, Pen())
