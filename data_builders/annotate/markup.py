"""The read-only parts of a page. Every text is escaped here, and pictures travel inline, without their file names."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from html import escape
from pathlib import Path

from punsuite.data_builders.annotate.desk import Card
from punsuite.data_builders.perturb import perturbed_image
from punsuite.errors import InputError
from punsuite.images import load_image
from punsuite.storage import without_surrogates

_LONGEST_SIDE = 1200
_LONGEST_TEXT = 50_000

STYLE = Path(__file__).with_name("page.css").read_text("utf-8")
SCRIPT = f"<script>{Path(__file__).with_name('page.js').read_text('utf-8')}</script>"
# page.js writes here what the tool cannot say itself: that an edit is on its way, or that the tool has stopped.
LINK = '<div class="status" role="status"><p id="link"></p></div>'


def heading(title: str, index: int, finished: Sequence[bool], worker: str = "") -> str:
    done, total = sum(finished), len(finished)
    count = f"All {total} done" if done == total else f"{done} of {total} done"
    name = f"<span>as <b><bdi>{_text(worker)}</bdi></b></span>" if worker else ""
    return (
        f'<div class="heading"><h1>{_text(title)}: {index + 1} of {total}</h1>{name}<span>{count}</span>'
        f'<progress value="{done}" max="{total}" aria-label="Progress"></progress></div>'
    )


def picture(card: Card) -> str:
    if card.image is None:
        return '<div class="picture"><p>This question has no picture.</p></div>'
    try:
        image = load_image(perturbed_image(card.image, card.perturbation) if card.perturbation else card.image)
    except InputError:
        return '<div class="picture"><p>This picture is missing or cannot be read.</p></div>'
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    content = io.BytesIO()
    image.save(content, "JPEG", quality=95, subsampling=0)
    source = f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"
    return f'<div class="picture"><img alt="The puzzle" src="{source}"></div>'


def texts(pairs: Sequence[tuple[str, str]]) -> str:
    return "".join(
        f'<section class="text"><h2>{_text(name)}</h2><div>{_text(text)}</div></section>' for name, text in pairs
    )


def status(saved: str, notes: Sequence[str] = (), failure: str = "") -> str:
    lines = [("failed", failure), ("saved", saved), *(("note", note) for note in notes)]
    paragraphs = "".join(f'<p class="{kind}">{_text(line)}</p>' for kind, line in lines if line)
    return f'<div class="status" role="status">{paragraphs}</div>'


def _text(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}\n[and {len(text) - _LONGEST_TEXT:,} more characters]"
    # Gradio's HTML component is a template, to which braces mean something.
    return escape(without_surrogates(text)).replace("{", "&#123;").replace("}", "&#125;")
