"""Stores the rows of `gamelog` on disk: an SQLite database, a second copy and backups.

Rows are only ever added, a whole press at a time. The database is written first, and the second
copy follows it, so a copy that is ahead proves that the database has lost something. Either file
can be made again from the other, and a damaged one is set aside, never deleted. One process writes
and any number read. It reads rows for queries and recovery, and leaves playing them to `gamelog`.
"""
