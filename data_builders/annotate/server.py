"""Serve a desk to this machine alone."""

from __future__ import annotations

import importlib.util
import os
from typing import Any

from punsuite.data_builders.annotate.desk import Desk
from punsuite.data_builders.annotate.labelling import LabelDesk
from punsuite.data_builders.annotate.markup import SCRIPT, STYLE
from punsuite.data_builders.annotate.rating import RateDesk
from punsuite.errors import InputError


def require_gradio() -> None:
    if importlib.util.find_spec("gradio") is None:
        raise InputError("`punsuite annotate` needs Gradio; in a clone of punsuite, run: pip install '.[annotate]'")


def serve(desk: Desk, port: int | None = None) -> tuple[Any, str]:
    """Start the page on loopback, and return the running app and its address. `app.close()` stops it."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    import gradio as gr

    from punsuite.data_builders.annotate.forms import LabelPage, RatePage, SolvePage

    page = (
        LabelPage(desk)
        if isinstance(desk, LabelDesk)
        else (RatePage if isinstance(desk, RateDesk) else SolvePage)(desk)
    )
    # The default fonts come from the internet.
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    theme.set(body_text_color_subdued="*neutral_500")
    try:
        # Each of these is explicit because a GRADIO_ variable would otherwise decide it.
        _, address, _ = page.blocks.launch(
            server_name="127.0.0.1",
            server_port=port,
            share=False,
            ssr_mode=False,
            mcp_server=False,
            enable_monitoring=False,
            run_history=False,
            prevent_thread_lock=True,
            quiet=True,
            footer_links=[],
            theme=theme,
            css=STYLE,
            head=SCRIPT,
        )
    except OSError as error:
        raise InputError(f"port {port or 7860} is not free; choose another with --port") from error
    return page.blocks, address
