"""The `punsuite` command: one module for each subcommand."""
