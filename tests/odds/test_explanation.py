import pytest

from pi_app.odds.advise import advise
from pi_app.odds.explanation import explain, percent
from tests.odds.reference import seated


@pytest.mark.parametrize(
    ("then", "words"),
    [
        ("keep 1; keep 1; roll 1 5 2 3", "B cannot catch up, and may as well keep 1 5, then hold."),
        ("add 155", "takes the lead, and wins 98.6% of the time; any score from 1055 is 90% safe."),
    ],
)
def test_a_chaser_is_told_where_they_stand(then, words):
    game = seated(950, 900, 800, then=f"keep 1 1 1; hold; {then}")
    assert words in explain(game, advise(game))


@pytest.mark.parametrize(
    ("scores", "rules", "words"),
    [
        ((0, 0, 0), "ante 2", "estimates were right on average to within 1 point."),
        ((0, 0, 0), "game farkle", "estimates were right on average to within 1 point."),
        ((0, 0, 0), "hold 50", "have not been measured"),
        ((0,) * 9, "", "have not been measured"),
    ],
)
def test_an_estimate_says_how_well_it_was_measured(scores, rules, words):
    game = seated(*scores, rules=rules)
    assert words in explain(game, advise(game))


def test_only_a_certainty_is_shown_as_one():
    shown = [percent(chance) for chance in (0, 1e-9, 0.5, 1 - 1e-9, 1)]
    assert shown == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]
