"""What finished games add up to: nights, who pays whom, and each player's records.

It works from each game's final result, and counts nothing that is unfinished. Games are ordered by
the journal and never by the clock, which a Pi may not know. The package is pure, and must not know
how results are stored or how points are scored.
"""
