"""Users' files as they are really saved: tables, puzzle sets and results."""
