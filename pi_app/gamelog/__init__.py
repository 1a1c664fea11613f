"""The score saved: all that the box remembers, built up from entries. Pure; `journal` stores it."""
