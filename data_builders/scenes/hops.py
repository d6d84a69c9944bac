"""Derive the hops of a pun, and two explanations that state them, from its reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from punsuite.data_builders.scenes import phrases
from punsuite.data_builders.scenes.devices import NUMBERS, devices
from punsuite.data_builders.scenes.phrases import listing, sentence
from punsuite.data_builders.scenes.reading import Reading, counts_by_ear
from punsuite.data_builders.scenes.recognition import picture_probe, text_probe
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError, letters
from punsuite.data_builders.scenes.vocabulary import Vocabulary, homophones
from punsuite.normalise import answer_key, mentions, same_answer
from punsuite.records import Answer, Hop

_RESPELLED = ("scramble", "missing")
_OPENERS = ("First, ", "Next, ", "Then, ", "Also, ")


@dataclass(eq=False)
class _Step:
    """A hop before it is numbered. Later `questions` are used if earlier ones would leak an answer."""

    hop_type: str
    questions: Sequence[str]
    answers: Sequence[str]
    statement: str
    retelling: str
    needs: Sequence[_Step] = ()
    recognises: str = "object"
    hint: str = "one part is not meant as it is written"


@dataclass
class _Derivation:
    pun: Pun
    vocabulary: Vocabulary
    steps: dict[str, _Step] = field(default_factory=dict)

    def add(self, step: _Step) -> list[_Step]:
        """A part that occurs twice gives one hop."""
        return [self.steps.setdefault(step.statement, step)]

    def name(self, node: Node) -> str:
        return phrases.name(node, self.vocabulary)

    def visit(self, reading: Reading) -> list[_Step]:
        """Add the steps of `reading`, and return those on which no other of them depends."""
        node = reading.node
        if not node.parts:
            return self.add(self.text(node) if node.is_text else self.picture(node))
        if node.kind in _RESPELLED:
            return self.respelled(reading)
        needs = [step for part in reading.parts for step in self.visit(part)]
        if node.kind == "row":
            return needs
        if node.kind == "sound":
            return self.add(_sound(reading.parts[0].text, node.value, needs))
        if node.kind == "meaning":
            return self.add(self.meaning(node, needs))
        if node.kind in ("minus", "swap"):
            return self.add(_letter_change(reading, needs))
        return self.device(reading, self.seen(node))

    def seen(self, node: Node) -> list[_Step]:
        """What must be recognised before an arrangement can be stated. How the parts are read does not matter."""
        if node.kind in _RESPELLED:
            return [self.steps[self.shown_letters(node).statement]]
        if not node.parts:
            return [self.steps[(self.text(node) if node.is_text else self.picture(node)).statement]]
        return [step for part in node.parts for step in self.seen(part)]

    def picture(self, node: Node) -> _Step:
        thing = self.vocabulary.indefinite(node.value)
        probe = picture_probe(self.pun.scene, node, self.vocabulary)
        return _Step("recognition", *probe, f"there is a picture of {thing}", f"we see {thing}")

    def text(self, node: Node) -> _Step:
        name, probe = self.name(node), text_probe(self.pun.scene, node)
        return _Step("recognition", *probe, f"{name} is shown", f"we can read {name}", recognises="text")

    def meaning(self, node: Node, needs: list[_Step]) -> _Step:
        source, leaf = self.name(node), node.leaves()[0]
        unnamed = f"the {phrases.locate(self.pun.scene, leaf)}{'text' if leaf.is_text else 'drawing'}"
        questions = [f"Which word does {part} stand for here?" for part in (source, unnamed)] + ["What is meant here?"]
        told = (f'{source} stands for "{node.value}"', f'{source} is a way to show "{node.value}"')
        return _Step("linguistic", questions, (node.value,), *told, needs, hint=f"{source} stands for something else")

    def shown_letters(self, node: Node) -> _Step:
        shown = node.settings[0]
        where = phrases.locate(self.pun.scene, node.leaves()[0])
        if node.kind == "scramble":
            spelled = ", ".join(letters(shown))
            question = f"Which letters are on the {where}tiles, from left to right?"
            told = (f"the tiles read {spelled}", f"we see tiles with the letters {spelled}")
        else:
            question = f"Which letters does the {where}text have, from left to right?"
            told = (f"the text {shown} is shown", f"we can read the text {shown}")
        return _Step("recognition", (question, f"Transcribe the {where}writing."), (shown,), *told, recognises="text")

    def respelled(self, reading: Reading) -> list[_Step]:
        node = reading.node
        shown, word = node.settings[0], node.parts[0].bare.value
        if node.kind == "scramble":
            question = f"Which word can the letters {shown} be rearranged to spell?"
            told = (f"the letters {shown} can be rearranged to spell {word}", f"{shown} is an anagram of {word}")
        else:
            question = f"Which word is {shown} once it is filled in?"
            told = (f"filled in, {shown} spells {word}", f"completing {shown} gives the word {word}")
        needs = self.add(self.shown_letters(node))
        needs = self.add(_Step("linguistic", (question, f"What does {shown} stand for?"), (word,), *told, needs))
        for layer in reading.parts[0].walk():
            if layer.node.kind == "sound":
                needs = self.add(_sound(layer.parts[0].text, layer.node.value, needs))
            elif layer.node.kind == "meaning":
                needs = self.add(self.meaning(layer.node, needs))
        return self.device(reading, self.seen(node))

    def device(self, reading: Reading, needs: list[_Step]) -> list[_Step]:
        node, device = reading.node, devices()[reading.node.kind]
        subject = self.name(node if node.kind in _RESPELLED else node.parts[0])
        other = phrases.landmark(node, self.vocabulary) if device.roles else ""
        answers, told = device.answers, [f"{subject} is {fact} {other}".strip() for fact in device.says]
        if node.kind == "times":
            count, often = int(node.settings[0]), phrases.times(node)
            answers = (NUMBERS[count], str(count), often, f"{count} times", f"{NUMBERS[count]} times")
            told = [f"{subject} appears {often}", f"there are {NUMBERS[count]} copies of {subject}"]
        if node.kind == "scramble":
            told = [f"the letters on the tiles are {fact}" for fact in device.says]
        questions = (device.question.format(subject, other), device.question.format("one part", "the other"))
        done = self.add(_Step(device.hop_type, questions, answers, told[0], told[1], needs))
        if counts_by_ear(reading):
            return self.add(_sound(answers[0], reading.word, done))
        if self.pun.idiom or any(same_answer(reading.word, form) for form in answers):
            return done
        return self.add(_device_word(reading, told[0], answers[0], done))


def _device_word(reading: Reading, fact: str, state: str, needs: list[_Step]) -> _Step:
    """The step from what is seen ("crossed out") to what is said ("less")."""
    clue = f"the count of {state}" if reading.node.kind == "times" else f'the clue "{state}"'
    questions = (f"{sentence(fact)} Which word does that add to the answer?", "Which word does the layout add?")
    told = (f'here {clue} stands for "{reading.word}"', f'{clue} is read as "{reading.word}"')
    return _Step("linguistic", questions, (reading.word,), *told, needs)


def _sound(source: str, target: str, needs: list[_Step]) -> _Step:
    others = [word for word in homophones(target) if word != source.lower()]
    questions = (f'Said aloud, which other word or phrase does "{source}" sound like?', f'Respell "{source}" by ear.')
    told = (f'said aloud, "{source}" sounds like "{target}"', f'by ear, "{source}" is heard as "{target}"')
    hint = f'the sound of "{source}" is what matters, not its spelling'
    return _Step("linguistic", questions, (target, *others), *told, needs, hint=hint)


def _letter_change(reading: Reading, needs: list[_Step]) -> _Step:
    source, result, (old, *new) = reading.parts[0].text, reading.text, reading.node.settings
    change = f'changing {old} to {new[0]} in "{source}"' if new else f'taking {old} away from "{source}"'
    retold = f'with {new[0]} in place of {old}, "{source}"' if new else f'without {old}, "{source}"'
    questions = (f'What does "{source}" become after the change written under it?', f'Respell "{source}" as shown.')
    told = (f'{change} gives "{result}"', f'{retold} becomes "{result}"')
    return _Step("linguistic", questions, (result,), *told, needs, hint=f"the next step is {change}")


def _punchline(pun: Pun, reading: Reading, needs: list[_Step]) -> _Step:
    while len(reading.pieces) == 1 and reading.node.kind in ("sound", "meaning"):
        reading = reading.parts[0]
    quoted = [f'"{piece}"' for piece in reading.pieces]
    if pun.idiom:
        told = (f'taken literally, the scene acts out "{pun.answer}"', f'this is a literal drawing of "{pun.answer}"')
    else:
        verb = "give" if len(quoted) > 1 else "gives"
        told = (
            f'{"put together, " * (len(quoted) > 1)}{listing(quoted)} {verb} "{pun.answer}"',
            f'reading {" + ".join(quoted)} leads to the answer, "{pun.answer}"',
        )
    questions = ("Taking all the clues together, which word or phrase does the picture stand for?", "Solve this rebus.")
    return _Step("multihop", questions, pun.answers, *told, needs)


def derive_hops(pun: Pun, reading: Reading, vocabulary: Vocabulary) -> tuple[tuple[Hop, ...], tuple[str, ...]]:
    """The hops (what is shown, then the arrangement, then the wordplay, then the answer) and the explanations."""
    derivation = _Derivation(pun, vocabulary)
    derivation.visit(reading)
    stages = ("recognition", "spatial", "linguistic")
    steps = sorted(derivation.steps.values(), key=lambda step: stages.index(step.hop_type))
    used = [need for step in steps for need in step.needs]
    steps.append(_punchline(pun, reading, [step for step in steps if step not in used]))
    hops = tuple(_hop(pun, step, steps) for step in steps)
    retold = [
        sentence(f"{_OPENERS[index] if index < len(_OPENERS) else ''}{step.retelling}")
        for index, step in enumerate(steps[:-1])
    ]
    return hops, (" ".join(hop.reasoning for hop in hops), " ".join([*retold, sentence(f"So, {steps[-1].retelling}")]))


def _hop(pun: Pun, step: _Step, steps: list[_Step]) -> Hop:
    # Where one question fits two steps, as for a word that is both broken and crossed out, either answer is right.
    value, *aliases = [form for x in (step, *steps) if x.questions == step.questions for form in x.answers]
    # An article is not a leak of the letter A.
    secrets = [form for form in (value, *pun.answers) if answer_key(form) != "a"]
    question = next((text for text in step.questions if not any(mentions(text, form) for form in secrets)), None)
    if question is None:
        raise SceneError(f"the question {step.questions[0]!r} would give an answer away")
    extra = {"recognises": step.recognises} if step.hop_type == "recognition" else {}
    aliases = [alias for alias in dict.fromkeys(aliases) if alias != value]
    if step is not steps[-1]:
        aliases = [alias for alias in aliases if not mentions(question, alias)]
        if any(mentions(step.statement, form) for form in pun.answers):
            wordings = (step.retelling, step.hint, "look again")
            extra["hint"] = sentence(next(x for x in wordings if not any(mentions(x, form) for form in pun.answers)))
    return Hop(
        hop_id=steps.index(step) + 1,
        hop_type=step.hop_type,
        question=question,
        answers=(Answer(value, tuple(aliases)),),
        reasoning=sentence(step.statement),
        depends_on=tuple(sorted({steps.index(need) + 1 for need in step.needs})),
        extra=extra,
    )
