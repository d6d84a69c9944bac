"""Visual-pun tasks for lmms-eval."""

__version__ = "0.1.0"
