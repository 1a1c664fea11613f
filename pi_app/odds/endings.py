"""Values each way of ending the turn in play, by the best method that the position allows."""

import numpy as np

from pi_app.odds import estimate, two_players
from pi_app.odds.final_round import Chaser, final_round
from pi_app.odds.hands import STEP, Floats, Ints
from pi_app.rules.game import Game, Phase
from pi_app.rules.scoring import keeps, worth


def needs_table(game: Game) -> bool:
    """Say whether solving these rules would make the answer exact."""
    solvable = game.rules.target <= two_players.LARGEST_TARGET
    return solvable and game.phase is Phase.PLAYING and len(game.seated) == 2


def are_exact(game: Game, table: two_players.WinTable | None) -> bool:
    return game.phase is not Phase.PLAYING or (table is not None and len(game.seated) == 2)


def endings(game: Game, table: two_players.WinTable | None, banked: Ints) -> Floats:
    """Return the chances by the steps banked and then by seat. Banking 0 is a bust or a pass."""
    if game.phase is Phase.FINAL:
        leaders = game.leaders if game.rules.tie == "split" else game.leaders[:1]
        return _chased(game, banked, _steps(game, leaders[0]), leaders, game.to_play[1:])
    rules, target = game.rules, game.rules.target // STEP
    order = [game.up, *game.seats_after(game.up)]
    scores = np.array([_steps(game, seat) for seat in order])
    totals = scores[0] + banked
    chances = np.zeros((len(banked), len(game.players)))
    if len(order) == 2 and table is not None:
        own = two_players.after_turn(rules, table, totals, scores[1])
        chances[:, order] = np.transpose((own, 1 - own))
    else:
        chances[:, order] = estimate.after_turn(rules, scores, totals).T
    # The exact chase is slow to build, so a hold that is still some rolls away goes without it.
    if len(order) > 2 and _has_crossed(game):
        crosses = totals > target
        chances[crosses] = _chased(game, banked[crosses], target, (), tuple(order[1:]))
    return chances


def _has_crossed(game: Game) -> bool:
    in_view = max((worth(k, game.rules) for k in keeps(game.turn.roll, game.rules)), default=0)
    total = game.player.score + game.turn.points + in_view
    return total > game.rules.target and not game.turn.bust


def _chased(
    game: Game, banked: Ints, top: int, leaders: tuple[int, ...], to_come: tuple[int, ...]
) -> Floats:
    chasers = tuple(Chaser(_steps(game, seat), seat in leaders) for seat in to_come)
    rest = final_round(game.rules, top, len(leaders) or 1, chasers)
    shares = rest.after_turn(_steps(game, game.up), banked)
    chances = np.zeros((len(banked), len(game.players)))
    chances[:, [game.up, *to_come]] = shares[:, 1:]
    chances[:, list(leaders)] += shares[:, :1]
    return chances


def _steps(game: Game, seat: int) -> int:
    return game.players[seat].score // STEP
