"""Prompt styles, and the one path from a reply to its scores."""
