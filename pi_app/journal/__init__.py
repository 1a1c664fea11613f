"""The game log on disk: an SQLite database, a second copy of its rows, and backups.

Rows are only ever added, a whole press at a time. The database is written first, and the second
copy follows it, so a copy that is ahead proves that the database has lost something. Either file
can be made again from the other, and a damaged one is set aside, never deleted. One process writes
and any number read. The package must not know what a row means for play: `gamelog` decides that.
"""
