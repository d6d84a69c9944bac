"""Signatures: runs are comparable when their data, prompt, parser and scorers are the same."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from punsuite import parsing
from punsuite.languages import ENGLISH, LANGUAGES, language
from punsuite.records import Hop, Puzzle
from punsuite.storage import digest
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Scorer
from punsuite.tasks.spec import TaskSpec


def item_digest(item: Item) -> str:
    """Covers the labels and the image's name, not its content or place: scoring saved replies needs no images."""
    shots = [(_labels(shot.puzzle), shot.reply) for shot in item.shots]
    shown = (item.image is not None, item.perturbation, item.options, dict(item.fields))
    return digest([item.id, item.accepted, _labels(item.puzzle), shots, shown])


def _labels(puzzle: Puzzle) -> list[object]:
    image = puzzle.image.name if puzzle.image else None
    hops = [_hop_labels(hop) for hop in puzzle.hops]
    return [puzzle.accepted, image, puzzle.prompt, hops, puzzle.references, puzzle.skills, puzzle.caption, puzzle.extra]


def _hop_labels(hop: Hop) -> list[object]:
    return [str(hop.hop_id), hop.hop_type, hop.question, hop.accepted, hop.reasoning, hop.depends_on, hop.extra]


def language_part(items: Iterable[Item]) -> str:
    """Each language, its file's digest and its tokenizer, as in `zh.3fa2c1.tok-zh`. English alone needs no mention."""
    own_files = {code for code, each in LANGUAGES.items() if not each.shipped}
    used = [language(code) for code in sorted({item.puzzle.language for item in items} | own_files)]
    if [each.code for each in used] == [ENGLISH] and not own_files:
        return ""
    return "+".join(f"{each.code}.{each.version or 'none'}.tok-{each.tokenizer}" for each in used)


def signature(
    spec: TaskSpec, item_digests: Iterable[str], prompt: object, scorers: Mapping[str, Scorer], **asking: object
) -> str:
    """`prompt` is whatever shapes the question: the template's text, the task's arguments, a system instruction.

    `asking` has the ways of asking that are not the default, such as `repeats`.
    """
    parts = {
        "task": f"{spec.name}.v{spec.version}",
        "data": digest(sorted(item_digests)),
        "prompt": digest(prompt, 8),
        **{name: value for name, value in asking.items() if value},
        "parser": f"v{parsing.VERSION}",
    }
    for name, scorer in sorted(scorers.items()):
        identity = scorer.identity()
        parts[name] = f"v{scorer.version}.{digest(dict(identity), 6)}" if identity else f"v{scorer.version}"
    return "|".join(f"{key}:{value}" for key, value in parts.items())
