"""What a benchmark's reader of published replies returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from punsuite.files.replies import SavedReply


@dataclass
class Published:
    """One model's or one person's replies, by puzzle id.

    `protocol` stands for the prompt in the signature, so that the runs of one study and prompt are ranked together,
    and `prompt` names it in tables. `figure` is the accuracy that the authors give for these same replies.
    """

    model: str
    protocol: str
    prompt: str
    origin: str
    replies: list[SavedReply] = field(default_factory=list)
    figure: float | None = None
