"""Build a puzzle set from a user's spec files."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.scenes.exporting import check_target, write_set
from punsuite.data_builders.scenes.fonts import shipped_fonts
from punsuite.data_builders.scenes.labels import label_puns
from punsuite.data_builders.scenes.language import read_puns
from punsuite.data_builders.scenes.pen import Pen
from punsuite.data_builders.scenes.prompts import with_prompts
from punsuite.data_builders.scenes.render import check_font, check_icon, draw, for_each_pun, pixel_checksum, png_bytes
from punsuite.data_builders.scenes.tree import Pun
from punsuite.data_builders.scenes.vocabulary import Vocabulary, own_icons
from punsuite.errors import InputError
from punsuite.languages import ENGLISH
from punsuite.normalise import answer_key

logger = logging.getLogger(__name__)


def build_set(
    specs: Path, folder: Path, *, fonts: Sequence[Path] = (), icons: Path | None = None, language: str = ENGLISH
) -> int:
    """Write `folder/puzzles.jsonl` and its images, and return the number of puns. A fault leaves nothing written."""
    check_target(folder)
    shipped = shipped_fonts(language)
    puns = read_puns(specs, language)
    if icons and not icons.is_dir():
        raise InputError(f"{icons}: no such folder of icons")
    for font in fonts:
        check_font(font)
    pen = Pen(Vocabulary(own_icons(icons) if icons else {}, language), (*fonts, *shipped))
    used = {leaf.value for pun in puns for leaf in pun.scene.leaves() if leaf.kind == "icon"}
    for name in sorted(used & set(pen.vocabulary.own)):
        check_icon(Path(pen.vocabulary.own[name].source))
    subjects = label_puns(puns, pen.vocabulary)
    _warn_of_repeats(puns)

    def picture(pun: Pun) -> tuple[bytes, str]:
        image = draw(pun, pen)
        return png_bytes(image), pixel_checksum(image)

    drawn = dict(zip((pun.id for pun in puns), for_each_pun(picture, puns), strict=True))
    subjects = [replace(subject, extra={**subject.extra, "pixels": drawn[subject.id][1]}) for subject in subjects]
    write_set(folder, with_prompts(subjects, Path()), (), {subject: png for subject, (png, _) in drawn.items()})
    return len(puns)


def _warn_of_repeats(puns: Sequence[Pun]) -> None:
    seen: dict[str, Pun] = {}
    for pun in puns:
        if (first := seen.setdefault(answer_key(pun.answer), pun)) is not pun:
            logger.warning("%s", pun.error(f"{first.id} has the same answer"))
