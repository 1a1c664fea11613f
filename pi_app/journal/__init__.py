"""The saved on disk: one SQLite file that is only ever added to."""
