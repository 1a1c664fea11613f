"""What dice are worth. The referee, the panel and the adviser all ask here."""

from collections import Counter
from functools import lru_cache
from itertools import combinations
from random import Random

from pi_app.rules.house import HouseRules

Faces = tuple[int, ...]

DICE = 6
STRAIGHT: Faces = (1, 2, 3, 4, 5, 6)
STRAIGHT_POINTS = 150
THREE_PAIRS_POINTS = 75
SINGLES = {1: 10, 5: 5}


def triple_points(face: int) -> int:
    return 100 if face == 1 else 10 * face


def is_straight(faces: Faces) -> bool:
    return tuple(sorted(faces)) == STRAIGHT


def worth(faces: Faces, rules: HouseRules) -> int:
    """Return the points for dice kept from one roll, or 0 unless every one of them scores.

    Dice that can be read in several ways are worth the best of them.
    """
    return _worth(tuple(sorted(faces)), rules.need_one_or_five, rules.four_and_pair)


def keeps(roll: Faces, rules: HouseRules) -> tuple[Faces, ...]:
    """Return every way to keep dice from a roll: most points first, then fewest dice."""
    return _keeps(tuple(sorted(roll)), rules.need_one_or_five, rules.four_and_pair)


def idle_faces(faces: Faces) -> Faces:
    """Return the faces that are neither a 1, a 5 nor part of a triple."""
    counts = Counter(faces)
    return tuple(face for face in sorted(counts) if face not in SINGLES and counts[face] % 3)


def throw(random: Random, dice: int) -> Faces:
    """Roll dice using only `random()`, the one method whose sequence Python promises to keep."""
    return tuple(sorted(1 + int(random.random() * 6) for _ in range(dice)))


def spelt(faces: Faces) -> str:
    return " ".join(map(str, faces))


def is_part(faces: Faces, roll: Faces) -> bool:
    return Counter(faces) <= Counter(roll)


@lru_cache(maxsize=4096)  # There are 923 sorted rolls, under four mixes of the two rules.
def _worth(faces: Faces, need_one_or_five: bool, four_and_pair: bool) -> int:
    if faces == STRAIGHT:
        return STRAIGHT_POINTS
    counts = Counter(faces)
    shape = sorted(counts.values())
    three_pairs = shape == [2, 2, 2] or (four_and_pair and shape in ([2, 4], [6]))
    as_pairs = THREE_PAIRS_POINTS if three_pairs else 0
    if idle_faces(faces) or (need_one_or_five and not counts.keys() & SINGLES):
        return as_pairs
    as_triples = sum(
        number // 3 * triple_points(face) + number % 3 * SINGLES.get(face, 0)
        for face, number in counts.items()
    )
    return max(as_pairs, as_triples)


@lru_cache(maxsize=4096)
def _keeps(roll: Faces, need_one_or_five: bool, four_and_pair: bool) -> tuple[Faces, ...]:
    parts = {part for size in range(1, DICE + 1) for part in combinations(roll, size)}
    points = {part: _worth(part, need_one_or_five, four_and_pair) for part in parts}
    scoring = (part for part in parts if points[part])
    return tuple(sorted(scoring, key=lambda part: (-points[part], len(part), part)))
