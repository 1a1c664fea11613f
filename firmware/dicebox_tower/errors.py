"""The errors whose cause the user can mend."""

import click


class TowerError(click.ClickException):
    """The command prints this as one line, without a traceback."""


class CameraError(TowerError):
    """The camera has failed. It is worth trying again, since it may be plugged back in."""
