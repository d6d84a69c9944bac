"""The built-in puzzles, importers, variants, validation and annotation."""
