"""Turns the edges of bouncing switches into taps and long presses.

Each physical press gives at most one tap, or else long presses, and a release is never lost. The
package is pure: the caller passes the time in. It knows nothing of the game, so the caller says,
as each button goes down, whether a long press of it means anything.
"""
