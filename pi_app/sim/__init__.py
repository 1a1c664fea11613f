"""The simulator: the real daemon on simulated pins, display controllers, tower and clock.

A terminal, a panel script or the demo presses the buttons. Only the lowest layer is replaced, so
every picture here was decoded from the bytes that a real display would get. The simulator never
changes the game's state directly, and nothing in the daemon knows that it is being simulated.
"""
