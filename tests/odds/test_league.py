"""The benchmark's games stand for Ralph's only if he says the same in them as on the box."""

from random import Random

import numpy as np
import pytest

from pi_app.odds.advise import advise
from pi_app.odds.hands import STEP
from pi_app.ralph.cache import SHIPPED, OddsCache
from pi_app.rules.house import HouseRules
from tests.odds.league import RALPH, STEADY, League
from tests.odds.reference import seated

TABLE = OddsCache(SHIPPED).find(HouseRules())


@pytest.mark.parametrize("players", [2, 4])
def test_the_league_states_the_chances_that_ralph_does(players):
    *_, turns = League(HouseRules(), Random(1), TABLE).play([RALPH] * players, 1)
    for turn in turns[::-4]:
        scores, stated = (np.roll(each[:, 0], -turn.up) for each in (turn.scores, turn.stated))
        assert advise(seated(*scores * STEP), TABLE).win == pytest.approx(stated, abs=1e-3)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_luck_of_a_chase_averages_nothing(seat):
    league, kinds = League(HouseRules(), Random(seat)), [STEADY] * 3
    kinds[seat] = RALPH
    luck = [league._final(kinds, [205, 200, 198])[1] for _ in range(100)]
    assert abs(np.mean(luck)) < 3 * np.std(luck) / len(luck) ** 0.5
