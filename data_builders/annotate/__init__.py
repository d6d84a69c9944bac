"""`punsuite annotate`. Each desk holds one kind of work and its file; only `pages` and `server` need Gradio."""
