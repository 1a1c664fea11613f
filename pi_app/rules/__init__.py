"""The rules of the game: scoring, house rules, the referee and the score sheet.

A `Game` is an immutable value, and only `referee` makes the next one. A `Record` is a game with the
actions that led to it, and is where undo and corrections happen. Quarters and the pot always sum to
zero. The package knows nothing of buttons, displays, files or time.
"""
