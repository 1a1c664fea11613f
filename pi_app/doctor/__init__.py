"""The checks behind `dicebox doctor`, each of which gives a finding and, for a fault, its fix.

The checks only look. They take no pin, port or lock and write nothing, so they are safe in the
middle of a game. The package prints nothing and does not know how the game is played.
"""
