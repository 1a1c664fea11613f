"""The dice tower's firmware. It watches a tray through a camera, and sends each throw to the box.

A frame comes from `sources`. The `watcher` decides when dice have settled, and has the `reader`
read them with the two `nets`. The `tray` works out which of them were thrown, and `connection`
delivers that report. `runner` joins these up, and `cli` is the `dicebox-tower` command.

Each throw is reported once, and a correction is marked as a reread. Dice that lie in the tray at
the start were not thrown, so a restart repeats nothing. Nothing is written to the card unless the
user asks, so the power may be cut at any time. The firmware must not know the rules of the game or
whose turn it is: it shares only the protocol in `pi_app.tower`, and the way to write a file.
"""
