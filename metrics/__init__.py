"""Pure scoring functions. Nothing here knows about tasks or lmms-eval."""
