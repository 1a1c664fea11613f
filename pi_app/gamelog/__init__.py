"""The saved state in memory: the kinds of row, and the games, names and settings they add up to.

Rows are only ever appended. Playing and resuming both build the `SavedState` by applying the same
rows with the same code, so they cannot disagree. The package is pure, and knows nothing of buttons
or of how rows are stored.
"""
