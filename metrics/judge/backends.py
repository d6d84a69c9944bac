"""The two places where a judge can run. Both store each reply as it arrives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from punsuite.errors import InputError
from punsuite.journal import Journal
from punsuite.metrics.pretrained import Pretrained, batches, choose_device, load, require_model
from punsuite.reply import Reply
from punsuite.run_folder import slug
from punsuite.storage import cache_dir, digest

# Settings that go to `ChatClient` as they are, without their `judge_` prefix.
CLIENT_SETTINGS = (
    "api_key_env",
    "num_concurrent",
    "timeout",
    "max_retries",
    "retry_delay",
    "requests_per_minute",
    "reasoning_effort",
    "thinking_tokens",
    "max_thinking_tokens",
    "extra_body",
    "headers",
    "omit",
)


class Prompt(NamedTuple):
    text: str
    picture: Path | None = None

    @property
    def content(self) -> str | list[dict[str, str]]:
        if self.picture is None:
            return self.text
        return [{"type": "image", "url": str(self.picture)}, {"type": "text", "text": self.text}]


class Cache(Journal):
    """A journal that stores only the replies that `keep` accepts."""

    def __init__(self, folder: str | None, model: str, place: object) -> None:
        # Servers that ignore the model's name are common, so each address has a file of its own.
        root = Path(folder) if folder else cache_dir() / "judge"
        super().__init__(None if folder == "none" else root / f"{slug(model)}-{digest(place, 8)}.jsonl", model)
        self.keep: Callable[[Reply], bool] = lambda reply: True

    def put(self, key: str, reply: Reply) -> None:
        if self.keep(reply):
            super().put(key, reply)


class ServerBackend:
    def __init__(self, model: str, args: Mapping[str, str], *, needs_key: bool = True) -> None:
        from punsuite.chat import ChatClient

        options: dict[str, Any] = {name: args[f"judge_{name}"] for name in CLIENT_SETTINGS if args.get(f"judge_{name}")}
        try:
            self._client = ChatClient(model, args["judge_base_url"], **options)
            if needs_key:
                self._client.require_key()
        except InputError as error:
            raise InputError(f"the judge's settings (each starts with judge_): {error}") from error
        self._client.journal = self.cache = Cache(args.get("judge_cache"), model, self._client.base_url)

    def complete(self, prompts: Sequence[Prompt], max_tokens: int, label: str, opening: str) -> list[Reply]:
        """`opening` is not sent: few servers let a caller begin the reply."""
        conversations = [[{"role": "user", "content": prompt.content}] for prompt in prompts]
        return self._client.complete_all(conversations, max_tokens=max_tokens, progress=label)


class LocalBackend:
    def __init__(self, model: str, args: Mapping[str, str]) -> None:
        require_model(model, "judge_model", ", or give the server that has it with --judge_base_url")
        self._model, self._device = model, args.get("device")
        self.cache = Cache(args.get("judge_cache"), model, _files(Path(model).expanduser()))

    def complete(self, prompts: Sequence[Prompt], max_tokens: int, label: str, opening: str) -> list[Reply]:
        """Greedy replies that start with `opening`. The model loads only if one is not in the cache."""
        keys = [digest([prompt.text, max_tokens, opening], 32) for prompt in prompts]
        with self.cache:
            replies = {key: reply for key in keys if (reply := self.cache.get(key))}
            new = [(key, prompt.text) for key, prompt in zip(keys, prompts, strict=True) if key not in replies]
            if new:
                replies |= self._generate_all(dict(new), max_tokens, label, opening)
        return [replies[key] for key in keys]

    def _generate_all(self, prompts: Mapping[str, str], max_tokens: int, label: str, opening: str) -> dict[str, Reply]:
        dtype = "float32" if choose_device(self._device) == "cpu" else "auto"
        chat = load(self._model, "AutoModelForCausalLM", "judge_model", self._device, dtype)
        if not chat.tokenizer.chat_template:
            raise InputError(f"the judge '{self._model}' has no chat template; choose an instruction-tuned model")
        ids = {key: _prompt_ids(chat, prompt, opening) for key, prompt in prompts.items()}
        too_long = Reply(None, error=f"the prompt and judge_max_tokens pass the model's {chat.window} tokens")
        replies = {key: too_long for key in ids if len(ids[key]) + max_tokens > chat.window}
        fitting = [key for key in ids if key not in replies]
        for group in batches([len(ids[key]) + max_tokens for key in fitting], label, budget=8192):
            keys = [fitting[index] for index in group]
            for key, reply in zip(keys, _generate(chat, [ids[key] for key in keys], max_tokens, opening), strict=True):
                self.cache.put(key, reply)
                replies[key] = reply
        return replies


def _files(folder: Path) -> list[tuple[str, int, int]]:
    """What tells a checkpoint from the one that was saved in its folder before."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]


def _prompt_ids(chat: Pretrained, prompt: str, opening: str) -> list[int]:
    turns = [{"role": "user", "content": prompt}]
    text = chat.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True, enable_thinking=False)
    return chat.tokenizer(text + opening, add_special_tokens=False, verbose=False)["input_ids"]


def _generate(chat: Pretrained, prompts: Sequence[list[int]], max_tokens: int, opening: str) -> list[Reply]:
    import torch

    declared = chat.model.generation_config.eos_token_id
    ends = sorted({*(declared if isinstance(declared, list) else [declared]), chat.tokenizer.eos_token_id} - {None})
    width, device = max(map(len, prompts)), chat.model.device
    output = chat.model.generate(
        torch.tensor([[ends[0]] * (width - len(ids)) + ids for ids in prompts], device=device),
        attention_mask=torch.tensor([[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts], device=device),
        max_new_tokens=max_tokens,
        do_sample=False,
        # A penalty would count against the verdict's words, which are all in the prompt.
        repetition_penalty=1.0,
        eos_token_id=ends,
        pad_token_id=ends[0],
    )
    return [
        Reply(opening + chat.tokenizer.decode(ids, skip_special_tokens=True), "stop" if ids[-1] in ends else "length")
        for ids in output[:, width:].tolist()
    ]
