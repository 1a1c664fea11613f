"""A game as a few lines for people."""

from pi_app.rules.columns import columns
from pi_app.rules.game import Game
from pi_app.rules.refusal import count


def standings(game: Game) -> str:
    leavers = [player for player in game.players if player.left]
    players = [*(game.players[seat] for seat in game.ranking), *leavers]
    rows = [(player.name, player.score, f"{player.quarters:+}") for player in players]
    shown = 3 if game.rules.has_quarters else 2
    heading, *figures = columns([row[:shown] for row in (("", "score", "quarters"), *rows)])
    remarks = ("  left" if p.left else "" if p.open else "  not open" for p in players)
    return "\n".join((heading, *map(str.__add__, figures, remarks), _outlook(game)))


def _outlook(game: Game) -> str:
    if game.over:
        names = " and ".join(game.players[seat].name for seat in game.winners)
        return f"{names} {'wins' if len(game.winners) == 1 else 'share the win'}."
    turn = f"{game.player.name} is up"
    if game.turn.begun:
        turn += f" and has {'lost ' * game.turn.bust}{game.turn.points}"
    chase = f" Final round: it takes {game.needs} to beat {game.rival.name}." if game.needs else ""
    risk = f" A bust would cost {game.at_stake} more." if game.at_stake else ""
    pot = f" The pot is {count(game.pot, 'quarter')}." if game.rules.has_quarters else ""
    return f"{turn}.{chase}{risk}{pot}"
