"""What is worth announcing when a game moves on."""

from msgspec.structs import replace

from pi_app.box.events import Sound
from pi_app.gamelog.log import GameLog, Press
from pi_app.rules.actions import Add, Hold, Next, Roll, Score, Undo
from pi_app.rules.game import Game, PastTurn, Phase
from pi_app.rules.notation import write_action
from pi_app.rules.referee import why_not_hold
from pi_app.rules.refusal import count
from pi_app.rules.scoring import STRAIGHT, STRAIGHT_POINTS, Faces, spelt
from pi_app.view.model import Line, News, Notice

SOUNDS = {
    News.BANKED: Sound.BANKED,
    News.BUST: Sound.BUST,
    News.STRAIGHT: Sound.FANFARE,
    News.HOT_DICE: Sound.FANFARE,
    News.CHASE: Sound.FANFARE,
    News.WIN: Sound.WIN,
}


def news_of(before: Game, after: Game, kept: Faces, verb: str = "roll all six") -> Notice | None:
    """`kept` is the dice, if any, that the same press set aside."""
    if after.last and after.last is not before.last:
        return _turn_ended(before, after, after.last)
    if after.turn.straights > before.turn.straights:
        return _straight(after)
    if after.turn.hot and kept:
        advice = f"must {verb}" if why_not_hold(after) else f"HOLD, or {verb}"
        last = Line("for {}", after.player.name) if after.ralph_is_up else Line(advice)
        lines = Line(f"+{after.turn.points} so far"), last
        return Notice(News.HOT_DICE, "HOT DICE!", lines, tuple(sorted(before.turn.kept + kept)))
    return None


def bust(name: str, lost: int) -> Notice:
    return Notice(News.BUST, "BUST", (Line(f"{{}} lost {lost}" if lost else "{} gets 0", name),))


def undone(log: GameLog) -> Notice:
    """Say what an undo made now would take back."""
    what = Line("back to the last game") if log.untouched else _in_words(log.press)
    return Notice(News.NOTE, "UNDONE", (what,))


def quarters(number: int) -> str:
    return count(number, "quarter")


def _straight(game: Game) -> Notice:
    lines = [Line(f"{STRAIGHT_POINTS} points")]
    if game.straight_wins:
        risk = "bust" if game.rules.refund == "turn" else "bust next"
        lines = [
            Line(f"{STRAIGHT_POINTS} and {quarters(game.straight_wins)}"),
            Line(f"{risk}: give them back"),
        ]
    return Notice(News.STRAIGHT, "STRAIGHT!", tuple(lines), STRAIGHT)


def _turn_ended(before: Game, after: Game, turn: PastTurn) -> Notice:
    player = after.players[turn.seat]
    coins = _coins(before, turn)
    if after.over:
        names = [after.players[seat].name for seat in after.winners]
        lines = [Line("{}", name) for name in names[:1]] if len(names) == 1 else []
        return Notice(
            News.WIN, "WINNER!" if lines else "A TIE!", (*lines, *_coins(before, turn, player.name))
        )
    if after.phase is Phase.FINAL and before.phase is Phase.PLAYING:
        chased = Line(f"{{}} has {player.score}", player.name)
        return Notice(News.CHASE, "FINAL ROUND", (chased, *coins, Line("one more turn each")))
    if not turn.banked:
        notice = bust(player.name, turn.lost)
        out = after.phase is Phase.FINAL and not turn.lost
        fate = Line("{} is out", player.name) if out else notice.lines[0]
        return replace(notice, lines=(fate, *coins))
    banked = Line(f"{{}} +{turn.banked}", player.name)
    title, more = _milestone(before, after, turn.seat)
    return Notice(News.BANKED, title, (banked, *more, *coins))


def _milestone(before: Game, after: Game, seat: int) -> tuple[str, list[Line]]:
    opened = not before.players[seat].open
    takes_lead = after.leaders == (seat,) and before.leaders != (seat,)
    if after.phase is Phase.FINAL and seat not in after.leaders:
        return "SHORT", [Line("and out")]
    if opened:
        return "OPEN!", [Line("and leads")] if takes_lead else []
    return "LEADER!" if takes_lead else "BANKED", []


def _coins(before: Game, turn: PastTurn, name: str = "") -> list[Line]:
    """With a name where the notice is about somebody else."""
    who = "{} " if name else ""
    if turn.given_back:
        return [Line(f"{who}gives back {quarters(turn.given_back)}", name)]
    collected = (turn.straights - before.turn.straights) * before.straight_wins
    return [Line(f"{who}collects {quarters(collected)}", name)] if collected else []


def _in_words(press: Press) -> Line:
    game = press.record.game
    match press.actions:
        case [*_, Hold() | Next()] | [*_, Hold() | Next(), Roll()] if game.last:
            outcome = f"+{game.last.banked}" if game.last.banked else "bust"
            return Line(f"{{}} {outcome}", game.players[game.last.seat].name)
        case [Undo()] | [Undo(), Add()]:
            return Line("-5")
        case [Add(points)]:
            return Line(f"+{points}")
        case [*_, Roll(faces)]:
            return Line(f"throw {spelt(faces)}")
        case [Score(), *_]:
            return Line("the correction")
    return Line(write_action(press.actions[-1]))
