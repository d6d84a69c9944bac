"""Derive the hops of a pun, and two explanations that state them, from its reading."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from punsuite.data_builders.scenes import phrases
from punsuite.data_builders.scenes.devices import device_in
from punsuite.data_builders.scenes.phrasebook import Phrasebook, phrasebook
from punsuite.data_builders.scenes.phrases import listing, sentence
from punsuite.data_builders.scenes.reading import Reading, counts_by_ear
from punsuite.data_builders.scenes.recognition import picture_probe, text_probe
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError, letters
from punsuite.data_builders.scenes.vocabulary import Vocabulary, homophones
from punsuite.normalise import answer_key, mentions, same_answer
from punsuite.records import Answer, Hop

_RESPELLED = ("scramble", "missing")
_HINTED = ("meaning", "sound")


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
    hint: str = ""


@dataclass
class _Derivation:
    pun: Pun
    vocabulary: Vocabulary
    steps: dict[str, _Step] = field(default_factory=dict)

    @property
    def book(self) -> Phrasebook:
        return self.vocabulary.book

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
            return self.add(self.sound(reading.parts[0].pieces, node.value, needs))
        if node.kind == "meaning":
            return self.add(self.meaning(node, needs))
        if node.kind in ("minus", "swap"):
            return self.add(self.letter_change(reading, needs))
        return self.device(reading, self.seen(node))

    def seen(self, node: Node) -> list[_Step]:
        """What must be recognised before an arrangement can be stated. How the parts are read does not matter."""
        if node.kind in _RESPELLED:
            return [self.steps[self.shown_letters(node).statement]]
        if not node.parts:
            return [self.steps[(self.text(node) if node.is_text else self.picture(node)).statement]]
        return [step for part in node.parts for step in self.seen(part)]

    def step(self, hop_type: str, key: str, answers: Sequence[str], needs: Sequence[_Step], **parts: object) -> _Step:
        """A step whose questions and sentences are the phrasebook's `ask_KEY` and `tell_KEY`."""
        statement, retelling = self.book.wordings(f"tell_{key}", **parts)
        step = _Step(hop_type, self.book.wordings(f"ask_{key}", **parts), answers, statement, retelling, needs)
        return replace(step, hint=self.book.say(f"hint_{key}", **parts)) if key in _HINTED else step

    def picture(self, node: Node) -> _Step:
        statement, retelling = self.book.wordings("tell_picture", thing=self.vocabulary.indefinite(node.value))
        return _Step("recognition", *picture_probe(self.pun.scene, node, self.vocabulary), statement, retelling)

    def text(self, node: Node) -> _Step:
        statement, retelling = self.book.wordings("tell_text", name=self.name(node))
        probe = text_probe(self.pun.scene, node, self.book.code)
        return _Step("recognition", *probe, statement, retelling, recognises="text")

    def meaning(self, node: Node, needs: list[_Step]) -> _Step:
        leaf = node.leaves()[0]
        where = phrases.locate(self.pun.scene, leaf, self.book)
        unnamed = self.book.say("unnamed_text" if leaf.is_text else "unnamed_picture", where=where)
        parts = {"source": self.name(node), "unnamed": unnamed, "word": node.value}
        return self.step("linguistic", "meaning", (node.value,), needs, **parts)

    def sound(self, pieces: Sequence[str], target: str, needs: list[_Step]) -> _Step:
        source = self.book.space.join(pieces)
        others = [word for word in homophones(target, self.book.code) if word != source.lower()]
        return self.step("linguistic", "sound", (target, *others), needs, source=source, word=target)

    def letter_change(self, reading: Reading, needs: list[_Step]) -> _Step:
        kind, settings = reading.node.kind, reading.node.settings
        parts = {"source": reading.parts[0].text, "word": reading.text, "old": settings[0], "new": settings[-1]}
        statement, retelling = self.book.wordings(f"tell_{kind}", **parts)
        questions, hint = self.book.wordings("ask_change", **parts), self.book.say(f"hint_{kind}", **parts)
        return _Step("linguistic", questions, (reading.text,), statement, retelling, needs, hint=hint)

    def shown_letters(self, node: Node) -> _Step:
        shown, where = node.settings[0], phrases.locate(self.pun.scene, node.leaves()[0], self.book)
        key = "tiles" if node.kind == "scramble" else "gapped"
        step = self.step("recognition", key, (shown,), (), where=where, shown=shown, letters=", ".join(letters(shown)))
        return replace(step, recognises="text")

    def respelled(self, reading: Reading) -> list[_Step]:
        node = reading.node
        shown, word = node.settings[0], node.parts[0].bare.value
        needs = self.add(self.shown_letters(node))
        needs = self.add(self.step("linguistic", node.kind, (word,), needs, shown=shown, word=word))
        for layer in reading.parts[0].walk():
            if layer.node.kind == "sound":
                needs = self.add(self.sound(layer.parts[0].pieces, layer.node.value, needs))
            elif layer.node.kind == "meaning":
                needs = self.add(self.meaning(layer.node, needs))
        return self.device(reading, self.seen(node))

    def device(self, reading: Reading, needs: list[_Step]) -> list[_Step]:
        node, book = reading.node, self.book
        device = device_in(book.code, node.kind)
        part = self.name(node if node.kind in _RESPELLED else node.parts[0])
        other = phrases.landmark(node, self.vocabulary) if device.roles else ""
        key = "tell_jumbled" if node.kind == "scramble" else "tell_placed" if other else "tell_device"
        answers: Sequence[str] = device.answers
        told = [book.say(key, part=part, fact=fact, other=other) for fact in device.says]
        if node.kind == "times":
            count = int(node.settings[0])
            parts = {"part": part, "count": count, "number": book.numbers[count], "often": phrases.times(node, book)}
            answers, told = book.wordings("count_answers", **parts), book.wordings("tell_times", **parts)
        questions = [book.fill(device.question, *names) for names in ((part, other), book.wordings("unnamed_parts"))]
        done = self.add(_Step(device.hop_type, questions, answers, told[0], told[-1], needs))
        if counts_by_ear(reading):
            return self.add(self.sound(answers[:1], reading.word, done))
        if self.pun.idiom or any(same_answer(reading.word, form) for form in answers):
            return done
        # The step from what is seen ("crossed out") to what is said ("less").
        clue = book.say("clue_count" if node.kind == "times" else "clue", state=answers[0])
        parts = {"clue": clue, "fact": sentence(told[0], book), "word": reading.word}
        return self.add(self.step("linguistic", "clue", (reading.word,), done, **parts))

    def punchline(self, reading: Reading, needs: list[_Step]) -> _Step:
        while len(reading.pieces) == 1 and reading.node.kind in ("sound", "meaning"):
            reading = reading.parts[0]
        quoted = [self.book.say("quoted", text=piece) for piece in reading.pieces]
        key = "tell_idiom" if self.pun.idiom else "tell_pieces" if len(quoted) > 1 else "tell_piece"
        parts = {"pieces": listing(quoted, self.book), "sum": " + ".join(quoted), "answer": self.pun.answer}
        statement, retelling = self.book.wordings(key, **parts)
        return _Step("multihop", self.book.wordings("ask_answer"), self.pun.answers, statement, retelling, needs)


def derive_hops(pun: Pun, reading: Reading, vocabulary: Vocabulary) -> tuple[tuple[Hop, ...], tuple[str, ...]]:
    """The hops (what is shown, then the arrangement, then the wordplay, then the answer) and the explanations."""
    derivation = _Derivation(pun, vocabulary)
    derivation.visit(reading)
    stages = ("recognition", "spatial", "linguistic")
    steps = sorted(derivation.steps.values(), key=lambda step: stages.index(step.hop_type))
    used = [need for step in steps for need in step.needs]
    steps.append(derivation.punchline(reading, [step for step in steps if step not in used]))
    hops = tuple(_hop(pun, step, steps) for step in steps)
    book = vocabulary.book
    openers = itertools.chain(book.wordings("openers"), itertools.repeat(""))
    retold = [f"{opener}{step.retelling}" for opener, step in zip(openers, steps[:-1], strict=False)]
    retold.append(book.say("closer", text=steps[-1].retelling))
    explanations = ([hop.reasoning for hop in hops], [sentence(text, book) for text in retold])
    return hops, tuple(book.space.join(sentences) for sentences in explanations)


def _hop(pun: Pun, step: _Step, steps: list[_Step]) -> Hop:
    book = phrasebook(pun.language)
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
            wordings = (step.retelling, step.hint or book.say("hint"), book.say("hint_last"))
            hint = next(text for text in wordings if not any(mentions(text, form) for form in pun.answers))
            extra["hint"] = sentence(hint, book)
    return Hop(
        hop_id=steps.index(step) + 1,
        hop_type=step.hop_type,
        question=question,
        answers=(Answer(value, tuple(aliases)),),
        reasoning=sentence(step.statement, book),
        depends_on=tuple(sorted({steps.index(need) + 1 for need in step.needs})),
        extra=extra,
    )
