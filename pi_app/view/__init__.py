"""What is on show, as plain data, and the words for it.

A `View` is immutable and complete, so any display or the page can draw it alone. The package
knows nothing of pixels, of the box's state, or of what a press will do.
"""
