"""REBUS's published replies: a text file for each model, and a table of the answers that its authors read out."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from punsuite.errors import InputError
from punsuite.files.replies import SavedReply
from punsuite.files.rows import FileRecord
from punsuite.files.tables import read_rows, read_text
from punsuite.leaderboard.baselines.published import Published
from punsuite.leaderboard.citations import published_figures
from punsuite.records import PuzzleSet
from punsuite.reply import Reply

logger = logging.getLogger(__name__)

TASK = "vpun_rebus"

_TABLE = "eval_results.csv"
# Each model's column of the table, and its file in model_outputs/. The paper has no figure for Gemini Ultra's column.
_MODELS = {
    "GPT-4o": ("GPT-4o", "gpt4o_output.txt"),
    "GPT-4V": ("GPT-4V", "gpt4v_output.txt"),
    "Claude 3 Opus": ("Claude 3 Opus", "claude_opus_output.txt"),
    "Gemini 1.5 Pro": ("Gemini Pro 1.5", "gemini_1.5_output.txt"),
    "Gemini 1.0 Pro": ("Gemini Pro 1.0", "gemini_output.txt"),
    "Claude 3 Sonnet": ("Claude 3 Sonnet", "claude_sonnet_output.txt"),
    "Gemini 1.5 Flash": ("Gemini Flash 1.5", "gemini_1.5_flash_output.txt"),
    "Reka Core": ("Reka Core", "reka_output.txt"),
    "Claude 3 Haiku": ("Claude 3 Haiku", "claude_haiku_output.txt"),
    "LLaVA-1.6-34B": ("LLaVa-1.6-34B", "llava_34b_output.txt"),
    "LLaVA-1.5-13B": ("LLaVa-1.5-13B", "llava_13b_output.txt"),
    "LLaVA-1.5-7B": ("LLaVa-1.5-7B", "llava_7b_output.txt"),
    "BLIP2-FLAN-T5-XXL": ("BLIP2-FLAN-T5-XXL", "blip2-flan-t5-xxl-output.txt"),
    "CogVLM": ("CogVLM", "cogvlm_output.txt"),
    "Qwen": ("QWEN", "qwen_output.txt"),
    "InstructBLIP": ("InstructBLIP", "instructblip_output.txt"),
    "human": ("Human", None),
}
# A line that holds a picture's path or address, perhaps after a short label, and nothing else.
_PICTURE_LINE = re.compile(
    r"^[ \t]*(?:[\w ]{1,20}: *)?(?:[^\n]{0,200}[/\\])?(\d{1,4})\.(?:jpe?g|png|webp)\W{0,3}$",
    re.IGNORECASE | re.MULTILINE,
)
# Such as [[NONE]] and [[CONTENT FILTER]]. The paper counts these as wrong.
_NO_ANSWER = re.compile(r"\[\[[A-Z ]*\]{0,2}")


def read(root: Path, puzzles: PuzzleSet, problems: list[str]) -> Iterator[Published]:
    """The raw replies, and the authors' reading wherever a file or a reply is not there."""
    rows = _table(root / _TABLE, problems)
    figures = published_figures(TASK)
    for model, (column, name) in _MODELS.items():
        path = root / "model_outputs" / name if name else None
        raw = _raw_replies(path, problems) if path and path.is_file() else {}
        read_out = {reply.id: reply for row in rows if (reply := _read_out(row, column))}
        written = {key: reply for key, reply in raw.items() if reply.reply and reply.reply.text}
        replies = {**raw, **read_out, **written}
        if filled := len(read_out.keys() - written.keys()) if written else 0:
            logger.info(
                "%s: %d replies are not in %s, so the answers in %s stand for them", model, filled, name, _TABLE
            )
        if replies:
            origin, figure = "raw replies" if written else "answers read out", figures.get(model, {}).get("accuracy")
            yield Published(model, "rebus", "REBUS's prompt", origin, list(replies.values()), figure)


def _table(path: Path, problems: list[str]) -> list[FileRecord]:
    try:
        return read_rows(path, columns=("Filename", "Solution", "Human")) if path.is_file() else []
    except InputError as error:
        problems.append(str(error))
        return []


def _read_out(row: FileRecord, column: str) -> SavedReply | None:
    if row.column(column) is None or not row.text("Filename"):
        return None
    answer = "" if _NO_ANSWER.fullmatch(row.text(column)) else row.text(column)
    return SavedReply(Path(row.text("Filename")).stem, Reply(answer), row.place)


def _raw_replies(path: Path, problems: list[str]) -> dict[str, SavedReply]:
    """Where a puzzle was asked again, the last reply that is not empty counts."""
    _, *parts = _PICTURE_LINE.split(re.sub(r"\r\n?", "\n", read_text(path)))
    if not parts:
        problems.append(f"{path} has no line with a picture's path, so its replies cannot be told apart")
    replies: dict[str, SavedReply] = {}
    for number, text in zip(parts[::2], parts[1::2], strict=True):
        name = number.zfill(4)
        if text.strip() or name not in replies:
            replies[name] = SavedReply(name, Reply(text.strip()), f"{path}, puzzle {name}")
    return replies
