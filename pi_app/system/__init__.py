"""What dicebox needs from the operating system: a clock, safe writes, a job thread and systemd.

Each of these is done in one way, here. The package knows nothing of the game and imports no other
package of dicebox.
"""
