"""Tiny random checkpoints with the real architectures and processors, made with no download.

`save_tiny_llava(folder)` returns the folder, ready for `pretrained=`. `save_tiny(family, folder)` makes the others.
"""

from pathlib import Path

WIDTH = 32
_TEMPLATE = (
    "{% for message in messages %}<|turn|>{{ message.role }}\n"
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{% if part.type == 'image' %}IMAGE{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}{% endif %}<|end|>\n{% endfor %}{% if add_generation_prompt %}<|turn|>assistant\n{% endif %}"
)
_TOWER = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 2, "num_attention_heads": 2}
_VISION = {**_TOWER, "image_size": 28, "patch_size": 7, "initializer_range": 0.3}
_SQUARE = {"height": 28, "width": 28}


def save_tiny_llava(folder, seed=0):
    return save_tiny("llava", folder, seed)


def save_tiny(family, folder, seed=0):
    import torch
    import transformers

    config, processor = _BUILDERS[family](transformers)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        auto = getattr(transformers, "AutoModelForImageTextToText", None) or transformers.AutoModelForVision2Seq
        model = auto.from_config(config)
        # With the usual small weights, a model repeats one token whatever it is shown, and tests see nothing.
        for weights in model.parameters():
            if weights.ndim > 1:
                torch.nn.init.normal_(weights, std=0.3)
            elif not weights.any():
                torch.nn.init.normal_(weights, std=0.1)
    tokenizer = processor.tokenizer
    model.generation_config = transformers.GenerationConfig(
        eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id
    )
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return Path(folder)


def _tokenizer(hf, *others, **named):
    """One token for each ASCII character, so that replies are plain text."""
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

    symbols = ["<unk>", "<pad>", "<s>", "<|end|>", "\n", *map(chr, range(32, 127))]
    core = Tokenizer(models.WordLevel({symbol: at for at, symbol in enumerate(symbols)}, unk_token="<unk>"))
    core.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
    core.decoder = decoders.Fuse()
    core.add_special_tokens(["<|turn|>", *others])
    special = {"unk_token": "<unk>", "pad_token": "<pad>", "bos_token": "<s>", "eos_token": "<|end|>"}
    inputs = ["input_ids", "attention_mask"]
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=core, extra_special_tokens=named, model_input_names=inputs, **special
    )


def _text(tokenizer, **more):
    ids = {name: getattr(tokenizer, name) for name in ("pad_token_id", "bos_token_id", "eos_token_id")}
    return {
        **_TOWER,
        "num_key_value_heads": 1,
        "vocab_size": len(tokenizer),
        "max_position_embeddings": 8192,
        **ids,
        **more,
    }


def _template(image):
    return _TEMPLATE.replace("IMAGE", image)


def _llava(hf, name="Llava", images="CLIP", **grid):
    tokenizer = _tokenizer(hf, "<image>", image_token="<image>")
    image_processor = getattr(hf, f"{images}ImageProcessor")(size={"shortest_edge": 28}, crop_size=_SQUARE, **grid)
    processor = getattr(hf, f"{name}Processor")(
        image_processor,
        tokenizer,
        patch_size=7,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=_template("<image>\n"),
    )
    config = getattr(hf, f"{name}Config")(
        vision_config=hf.CLIPVisionConfig(**_VISION),
        text_config=hf.LlamaConfig(**_text(tokenizer)),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        image_seq_length=16,
        **grid,
    )
    return config, processor


def _llava_next(hf):
    return _llava(hf, "LlavaNext", "LlavaNext", image_grid_pinpoints=[[28, 56], [56, 28], [56, 56]])


def _llava_onevision(hf):
    tokenizer = _tokenizer(hf, image_token="<image>", video_token="<video>")
    grid = {"image_grid_pinpoints": [[28, 56], [56, 28], [56, 56]]}
    processor = hf.LlavaOnevisionProcessor(
        hf.LlavaOnevisionImageProcessor(size=_SQUARE, **grid),
        tokenizer,
        hf.LlavaOnevisionVideoProcessor(),
        num_image_tokens=16,
        vision_feature_select_strategy="full",
        chat_template=_template("<image>\n"),
    )
    config = hf.LlavaOnevisionConfig(
        vision_config=hf.SiglipVisionConfig(**_VISION, vision_use_head=False),
        text_config=hf.Qwen2Config(**_text(tokenizer)),
        image_token_index=tokenizer.image_token_id,
        video_token_index=tokenizer.video_token_id,
        **grid,
    )
    return config, processor


def _qwen(hf, name, video, vision, **text):
    marks = ("<|vision_start|>", "<|vision_end|>")
    tokenizer = _tokenizer(hf, *marks, image_token="<|image_pad|>", video_token="<|video_pad|>")
    processor = getattr(hf, f"{name}Processor")(
        hf.Qwen2VLImageProcessor(size={"shortest_edge": 28 * 28, "longest_edge": 112 * 112}),
        tokenizer,
        getattr(hf, f"{video}VideoProcessor")(),
        chat_template=_template("<|image_pad|>".join(marks)),
    )
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 3, 3]}
    config = getattr(hf, f"{name}Config")(
        vision_config={"depth": 2, "num_heads": 2, "hidden_size": WIDTH, "patch_size": 14, **vision},
        text_config=_text(tokenizer, rope_parameters=rope, **text),
        image_token_id=tokenizer.image_token_id,
        video_token_id=tokenizer.video_token_id,
        vision_start_token_id=tokenizer.convert_tokens_to_ids(marks[0]),
        vision_end_token_id=tokenizer.convert_tokens_to_ids(marks[1]),
    )
    return config, processor


def _internvl(hf):
    marks = {"start_image_token": "<img>", "end_image_token": "</img>", "video_token": "<video>"}
    tokenizer = _tokenizer(hf, context_image_token="<IMG_CONTEXT>", **marks)
    processor = hf.InternVLProcessor(
        hf.GotOcr2ImageProcessor(size=_SQUARE, max_patches=4),
        tokenizer,
        hf.InternVLVideoProcessor(),
        image_seq_length=4,
        chat_template=_template("<IMG_CONTEXT>\n"),
    )
    config = hf.InternVLConfig(
        vision_config=_VISION,
        text_config=hf.Qwen2Config(**_text(tokenizer)),
        image_token_id=tokenizer.context_image_token_id,
        image_seq_length=4,
    )
    return config, processor


def _idefics3(hf, name="Idefics3", *video):
    tiles = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
    tokenizer = _tokenizer(hf, "<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>", *tiles)
    processor = getattr(hf, f"{name}Processor")(
        getattr(hf, f"{name}ImageProcessor")(size={"longest_edge": 56}, max_image_size={"longest_edge": 28}),
        tokenizer,
        *video,
        image_seq_len=4,
        chat_template=_template("<image>"),
    )
    config = getattr(hf, f"{name}Config")(
        vision_config=_VISION,
        text_config=hf.LlamaConfig(**_text(tokenizer)),
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
    )
    return config, processor


def _gemma3(hf):
    """Its image tokens attend both ways, and some layers have a sliding window: its prefix cannot be shared."""
    marks = {"boi_token": "<start_of_image>", "eoi_token": "<end_of_image>", "image_token": "<image_soft_token>"}
    tokenizer = _tokenizer(hf, **marks)
    processor = hf.Gemma3Processor(
        hf.Gemma3ImageProcessor(size=_SQUARE),
        tokenizer,
        image_seq_length=4,
        chat_template=_template("<start_of_image>"),
    )
    layers = ["sliding_attention", "full_attention"]
    config = hf.Gemma3Config(
        vision_config=_VISION,
        text_config=_text(tokenizer, head_dim=16, sliding_window=24, layer_types=layers, tie_word_embeddings=False),
        mm_tokens_per_image=4,
        boi_token_index=tokenizer.boi_token_id,
        eoi_token_index=tokenizer.eoi_token_id,
        image_token_index=tokenizer.image_token_id,
        tie_word_embeddings=False,
    )
    return config, processor


_MERGER = {"intermediate_size": WIDTH, "out_hidden_size": WIDTH}
_BUILDERS = {
    "llava": _llava,
    "llava_next": _llava_next,
    "llava_onevision": _llava_onevision,
    "qwen2_vl": lambda hf: _qwen(hf, "Qwen2VL", "Qwen2VL", {"embed_dim": WIDTH}),
    "qwen2_5_vl": lambda hf: _qwen(hf, "Qwen2_5_VL", "Qwen2VL", {**_MERGER, "fullatt_block_indexes": [1]}),
    "qwen3_vl": lambda hf: _qwen(
        hf,
        "Qwen3VL",
        "Qwen3VL",
        {**_MERGER, "deepstack_visual_indexes": [0], "num_position_embeddings": 16},
        head_dim=16,
    ),
    "internvl": _internvl,
    "idefics3": _idefics3,
    "smolvlm": lambda hf: _idefics3(hf, "SmolVLM", hf.SmolVLMVideoProcessor()),
    "gemma3": _gemma3,
}
FAMILIES = tuple(_BUILDERS)
