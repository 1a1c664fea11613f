"""The box's behaviour: what a press, a throw or a phone's request does, and the menus.

Everything goes through `step.step`, which takes a `BoxState`, one input and the time, and returns
the next state and the effects to carry out. A press either logs all of its actions or is refused
and logs none. The package is pure: it reads no clock, and knows nothing of pins, pixels or files.
"""
