"""The English that the rules matcher knows. `phrases` explains the notation."""
