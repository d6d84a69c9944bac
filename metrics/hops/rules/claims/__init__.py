"""One class for each kind of thing that a hop can claim. Each reads a passage and gives its stances."""
