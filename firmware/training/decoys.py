"""What the finder mistakes for a die, which is what the counter must learn to refuse."""

from dataclasses import replace

from dicebox_tower.nets import Finder
from dicebox_tower.reading import Spot

from .scenes import Scene

_FAINTEST = 0.03  # far below the reader's limit, since the finder knows these scenes too well
_MOST = 4


def as_found(finder: Finder, scene: Scene) -> Scene:
    """Add the finder's mistakes to a scene, and give each die the size that the finder sees."""
    dice = [Spot(*die[:3]) for die in scene.dice.tolist()]
    marks = [*finder.find(scene.picture, float(scene.dice[:, 2].mean()), _FAINTEST)]
    wrong = [mark for mark in marks if all(mark.distance(die) > 0.45 for die in dice)]
    found = scene.dice.copy()
    for row, die in zip(found, dice, strict=True):
        row[2] = next((mark.size for mark in marks if mark.distance(die) < 0.3), die.size)
    return replace(scene, dice=found, mistakes=tuple(wrong[:_MOST]))
