"""The score sheet, and the corrections that rewrite it.

The sheet is a list of entries: each finished turn, and between them anything that changed a total
or the seating. A correction edits the list and has the referee enter everything from that place
again. Totals, who is open, quarters and the final round are therefore never patched, and cannot
disagree with the sheet.

Each line keeps the game as it stood after it, so only the lines after the change are entered again.
"""

from collections.abc import Iterator
from itertools import islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from pi_app.rules import referee
from pi_app.rules.actions import Action, Add, Correction, Extra, Fix, Give, Missed, TurnAction
from pi_app.rules.game import Game, PastTurn, Phase
from pi_app.rules.referee import SheetEntry
from pi_app.rules.refusal import Refused

MOST_STRAIGHTS = 99


class SheetLine(Struct, frozen=True, eq=False):
    """One line, and through `above` the whole sheet down to it."""

    game: Game  # This has no turn in play, and its pot has not been paid out.
    entry: SheetEntry | None = None  # The top line has none.
    above: "SheetLine | None" = None
    # A turn keeps what was logged in it, and the number that it had then.
    actions: tuple[TurnAction, ...] = ()
    logged_as: int | None = None

    def __repr__(self) -> str:
        return f"<SheetLine {self.entry}>"  # The default would print the whole chain.

    @property
    def before(self) -> Game:
        return (self.above or self).game

    @property
    def tallied(self) -> bool:
        """Say whether the turn's points were counted by the table, and not from its dice."""
        return not self.actions or any(isinstance(action, Add) for action in self.actions)

    @property
    def since_last_turn(self) -> list[Action]:
        """Return the entries between the turn before and this one, and then this one's actions."""
        entries = (line.entry for line in islice(self.upwards(), 1, None))
        between = takewhile(lambda entry: not isinstance(entry, PastTurn), entries)
        return [*[entry for entry in between if isinstance(entry, Action)][::-1], *self.actions]

    def upwards(self) -> Iterator["SheetLine"]:
        line: SheetLine | None = self
        while line:
            yield line
            line = line.above

    def followed_by(self, line: "SheetLine") -> "SheetLine":
        """Enter another line's entry below this one."""
        assert line.entry, "only the top line has no entry"
        game = referee.enter(self.game, line.entry)
        entry = game.last if isinstance(line.entry, PastTurn) else line.entry
        return replace(line, game=game, entry=entry, above=self)


def correct(sheet: SheetLine, game: Game, correction: Correction) -> tuple[SheetLine, Game, int]:
    """Return the corrected sheet, the game that it gives, and how many lines were entered again."""
    up = game.seats_after(game.last.seat)[0] if game.over and game.last else game.up
    sheet, lines = _split(sheet, correction)
    if isinstance(correction, Missed | Extra):
        places = 1 if isinstance(correction, Missed) else -1
        later = [_moved(line, places) for line in lines[isinstance(correction, Extra) :]]
        if isinstance(correction, Missed):
            later.insert(0, _missed(correction, sheet, lines[0].entry if lines else None, up))
        lines, up = later, _seat_moved(game, up, places)
    else:
        lines[0] = replace(lines[0], entry=_changed(correction, sheet.game, lines[0]))
    for line in lines:
        sheet = sheet.followed_by(line)
    after = replace(sheet.game, moment=game.moment + 1, closed=game.closed)
    return sheet, referee.resume(after, up, game.turn), len(lines)


def _split(sheet: SheetLine, correction: Correction) -> tuple[SheetLine, list[SheetLine]]:
    """Return the sheet above the corrected turn, and the lines from that turn on."""
    number, turns = correction.turn, sheet.game.turns
    if isinstance(correction, Missed) and number == turns + 1:
        return sheet, []
    if not 1 <= number <= turns:
        hint = f"; the latest is {turns}" if turns else ""
        raise Refused(f"this game has no turn {number}{hint}")
    lines = []
    while sheet.above and sheet.game.turns >= number:
        lines.append(sheet)
        sheet = sheet.above
    return sheet, lines[::-1]


def _changed(correction: Fix | Give, before: Game, line: SheetLine) -> PastTurn:
    turn = line.entry
    assert isinstance(turn, PastTurn)
    if isinstance(correction, Give):
        return replace(turn, seat=_seated_then(before, correction), corrected=True)
    player, minimum = before.players[turn.seat], replace(before, up=turn.seat).minimum
    turn = _with_points(turn, correction, before)
    if 0 < correction.points < minimum:
        raise Refused(f"{player.name} needed {minimum} to {'hold' if player.open else 'open'}")
    return turn


def _missed(missed: Missed, above: SheetLine, displaced: SheetEntry | None, up: int) -> SheetLine:
    """The missed turn was played where the displaced one was logged, or else just now."""
    if isinstance(displaced, PastTurn):
        turn = PastTurn(missed.turn, displaced.seat, 0, final=displaced.final)
    else:
        turn = PastTurn(missed.turn, up, 0, final=above.game.phase is not Phase.PLAYING)
    return SheetLine(above.game, _with_points(turn, missed, above.game))


def _with_points(turn: PastTurn, correction: Fix | Missed, game: Game) -> PastTurn:
    points, straights = correction.points, correction.straights
    referee.check_points(points, game.rules, least=0)
    turn = replace(turn, held=points, lost=turn.held or turn.lost, corrected=True)
    if straights is None or (points and straights == turn.straights):
        return turn
    if not 0 <= straights <= MOST_STRAIGHTS:
        raise Refused(f"straights must be 0 to {MOST_STRAIGHTS}, not {straights}")
    if straights and not game.rules.straight:
        raise Refused("a straight does not score in this game")
    # Should the turn later be fixed to a bust, these are the straights that would be given back.
    risked = points and (game.rules.refund == "turn" or points == straights * game.rules.straight)
    return replace(turn, straights=straights, at_risk=straights if risked else 0)


def _seated_then(game: Game, give: Give) -> int:
    seat = game.seat_of(give.name)
    if seat is None or game.players[seat].left:
        raise Refused(f"{give.name} was not playing at turn {give.turn}")
    return seat


def _moved(line: SheetLine, places: int) -> SheetLine:
    if not isinstance(turn := line.entry, PastTurn):
        return line
    return replace(line, entry=replace(turn, seat=_seat_moved(line.game, turn.seat, places)))


def _seat_moved(game: Game, seat: int, places: int) -> int:
    return game.seats_after(seat)[0 if places > 0 else -1]
