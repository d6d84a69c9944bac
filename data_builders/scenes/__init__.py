"""The scene language: one line gives a pun's picture, hops, caption and explanations. See docs/writing-puns.md."""
