"""The read-only parts of a page. Every text is escaped here, and pictures travel inline, without their file names."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from html import escape

from punsuite.data_builders.annotate.desk import Card
from punsuite.data_builders.perturb import perturbed_image
from punsuite.errors import InputError
from punsuite.images import load_image
from punsuite.storage import without_surrogates

_LONGEST_SIDE = 1200
_LONGEST_TEXT = 50_000

STYLE = """
.gradio-container { max-width: 1280px !important; width: 100%; margin: auto }
footer { display: none !important }
#save { display: none }
#bar { align-items: center }
.html-container { padding: 0 !important }
.heading { display: flex; align-items: center; gap: 16px; flex-wrap: wrap }
.heading h1 { font-size: 20px; margin: 0 }
.heading progress { width: 160px; height: 8px; appearance: none; border: 0; border-radius: 4px; overflow: hidden }
.heading progress::-webkit-progress-bar { background: var(--border-color-primary) }
.heading progress::-webkit-progress-value { background: var(--color-accent) }
#shown { position: sticky; top: 8px; align-self: flex-start }
.picture { background: #fff; border: 1px solid var(--border-color-primary); border-radius: 8px; padding: 8px }
.picture img { display: block; margin: auto !important; max-width: 100%; max-height: 52vh }
.picture p { color: #444; margin: 48px 16px; text-align: center; overflow-wrap: anywhere }
.text h2 { font-size: 12px; margin: 0 0 2px; color: var(--body-text-color-subdued); text-transform: uppercase }
.text { margin-bottom: 12px }
.text div { white-space: pre-wrap; overflow-wrap: anywhere; max-height: 40vh; overflow-y: auto; font-size: 15px }
.status { min-height: 24px; overflow-wrap: anywhere }
.status p { margin: 0 0 2px }
.status .saved { color: #15803d } .status .note { color: #b45309 } .status .failed { color: #dc2626; font-weight: 600 }
.dark .status .saved { color: #4ade80 } .dark .status .note { color: #fbbf24 }
"""


def heading(title: str, index: int, finished: Sequence[bool]) -> str:
    done, total = sum(finished), len(finished)
    count = f"All {total} done" if done == total else f"{done} of {total} done"
    return (
        f'<div class="heading"><h1>{_text(title)}: {index + 1} of {total}</h1><span>{count}</span>'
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
