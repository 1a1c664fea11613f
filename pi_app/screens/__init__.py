"""Draws a view as pixels, for any size of display.

`paint.paint` is the way in. The same view, size and time always give the same picture, and each
picture says when it next changes, so nothing here reads a clock. Nothing may be cut off at an edge.
This package imports only `view`: it knows nothing of the rules, the buttons or the buses.
"""
