"""What history wants to know about a finished game."""

from pi_app.gamelog.entries import Feats, Finished
from pi_app.gamelog.log import GameLog
from pi_app.rules.state import state_of


def summary_of(play: GameLog) -> Finished:
    players = play.game.players
    turns = list(play.turns())[::-1]
    scores, furthest_behind = [0] * len(players), [0] * len(players)
    for turn in turns:
        scores[turn.seat] += turn.banked
        top = max(scores)
        furthest_behind = [
            max(gap, top - s) for gap, s in zip(furthest_behind, scores, strict=True)
        ]

    def feats(seat: int) -> Feats:
        theirs = [turn for turn in turns if turn.seat == seat]
        return Feats(
            player=play.players[players[seat].name],
            turns=len(theirs),
            busts=sum(not turn.banked for turn in theirs),
            straights=sum(turn.straights for turn in theirs),
            best_turn=max((turn.banked for turn in theirs), default=0),
            furthest_behind=furthest_behind[seat],
        )

    return Finished(play.id, state_of(play.game), tuple(map(feats, range(len(players)))))
