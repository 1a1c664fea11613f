"""The catalogue: every word that the box, the page, the voice and the commands say of a game.

A template's fields are those of `Fact`, and these: `{money}` for the quarters at the table's coin,
`{coins}` for their bare number, `{keep}` for `KEEP_FIRST` if the fact has faces, `{s}` for a verb's
ending after `{names}`, `{throws}` and `{dice}` for `number` of those, and `{gloat}`. A form
that is left empty is not said.
"""

from enum import Enum, auto

from msgspec import Struct

from pi_app.facts.fact import Kind
from pi_app.odds.advice import Strength


class Style(Enum):
    """How a display presents a fact. Those from `ANTE` on are news, and take the whole screen."""

    PLAIN = auto()
    TIP = auto()
    URGENT = auto()  # lit, and never left off
    NOTE = auto()
    REFUSAL = auto()
    ANTE = auto()
    BANKED = auto()
    BUST = auto()
    STRAIGHT = auto()
    THREE_PAIRS = auto()
    HOT_DICE = auto()
    CHASE = auto()
    OVERTAKE = auto()
    WIN = auto()


class Words(Struct, frozen=True):
    """In `short` and `title`, a bar parts the wordings, which go from fullest to shortest."""

    full: str = ""
    short: str = ""
    style: Style = Style.PLAIN
    title: str = ""  # with `caption`, what a display shows if the fact is the headline
    caption: str = "{name} +{points}"
    spoken: str | None = None  # without one, the full form


def _headline(style: Style, title: str, full: str, caption: str = "{name} +{points}") -> Words:
    return Words(full, "", style, title, caption)


def _note(title: str, caption: str, full: str) -> Words:
    return Words(full, "", Style.NOTE, title, caption)


def _undone(caption: str, full: str) -> Words:
    return Words(full, "", Style.NOTE, "UNDONE", caption, spoken="That was undone.")


def _urgent(short: str, full: str = "") -> Words:
    return Words(full, short, Style.URGENT)


GLOATS = (
    "Just as I calculated.",
    "I would call it luck, but I did the sums.",
    "Do try to keep up.",
    "And I don't even have hands.",
    "The dice and I have an understanding.",
)

STRENGTHS = {
    Strength.EASY: "holds as soon as he may",
    Strength.STEADY: "plays for points",
    Strength.BEST: "plays to win",
}

K, S = Kind, Style
# fmt: off
CATALOGUE: dict[Kind, Words] = {
    # Of several facts with a title, the one that stands first here is the headline.
    K.WON: _headline(S.WIN, "WINS!", "", "{name}"),
    K.SHARED_WIN: _headline(S.WIN, "A TIE!", "", "{names}"),
    K.FINAL_ROUND: _headline(S.CHASE, "FINAL ROUND|FINAL",
        "{name} starts the final round with {number}.", "{name} has {number}"),
    K.THIRD_BUST: _headline(S.BUST, "3RD BUST",
        "{name} busts for the third time running, which costs {number}.", "{name} -{number}"),
    K.BUST: _headline(S.BUST, "BUST", "{name} busts, and loses {points}.", "{name} lost {points}"),
    K.BUST_EMPTY: _headline(S.BUST, "BUST", "{name} busts.", "{name} gets 0"),
    K.BUST_OUT: _headline(S.BUST, "BUST", "{name} busts and is out.", "{name} is out"),
    K.OVERTOOK: _headline(S.OVERTAKE, "OVERTAKES|LEADS", "{name} takes the lead."),
    K.TIED: _headline(S.BANKED, "TIES", "{name} draws level."),
    K.FELL_SHORT: _headline(S.BANKED, "IS OUT", "{name} is out."),
    K.OPENED: _headline(S.BANKED, "OPENS", "{name} opens."),
    K.TOOK_LEAD: Words("{name} takes the lead.", "and leads", S.BANKED, "LEADS"),
    K.BANKED: _headline(S.BANKED, "BANKED", "{name} banks {points}."),
    K.STRAIGHT: _headline(S.STRAIGHT, "STRAIGHT!|STRAIGHT", "{name} has a straight."),
    K.THREE_PAIRS: _headline(S.THREE_PAIRS, "THREE PAIRS|3 PAIRS", "{name} has three pairs."),
    K.COMBINATION: _headline(S.HOT_DICE, "{rule}",
        "{name} has {rule}, which makes {points} and hot dice."),
    K.HOT_DICE: _headline(S.HOT_DICE, "HOT DICE!|HOT DICE", "{name} has hot dice."),
    K.ANTE: _headline(S.ANTE, "ANTE UP", "The ante is {money}.", "{name} starts|{quarters} each"),
    K.NEW_GAME: Words("A new game begins."),
    K.TO_PASS: Words("", "{points} to beat"),
    K.LAST_TURNS: Words("", "One more turn each"),
    K.ALSO_LOST: Words("{name} also loses the turn's {points}.", "and the turn's {points}"),
    K.MAY_ROLL_ALL: Words("", "HOLD, or roll all six"),
    K.MUST_ROLL_ALL: Words("", "Must roll all six"),
    K.COLLECTS: Words("{name} collects {money}.", "{name} collects {quarters}|Collects {quarters}"),
    K.RISKS_NEXT_ROLL: Words("", "Bust next: give them back"),
    K.RISKS_TURN: Words("", "Bust: give them back"),
    K.GIVES_BACK: Words("{name} gives back {money}.",
        "{name} gives back {quarters}|Gives back {quarters}"),
    K.GLOATS: Words("Ralph says, “{gloat}”", spoken="He says, “{gloat}”"),
    K.JOINED: _note("JOINED", "{name}", "{name} joins."),
    K.PAID_IN: _note("JOINED", "{name} pays {quarters}", "{name} joins, and puts in {money}."),
    K.LEFT: _note("LEFT", "{name}", "{name} leaves."),
    K.STARTS: _note("STARTS", "{name}", "{name} starts."),
    K.CORRECTED: _note("FIXED", "", "The score sheet has changed."),
    K.HELD: Words("{name} held {points} in turn {number}.", "{name} held {points}"),
    K.PASSED: Words("{name} bust in turn {number}.", "{name} bust"),
    K.BARE_TRIPLE_COUNTS: _note("HOUSE RULE", "{faces} alone counts|See House rules", ""),
    K.UNDID_HOLD: _undone("{name} +{points}", "{name}'s hold of {points} was undone."),
    K.UNDID_BUST: _undone("{name} bust", "{name}'s bust was undone."),
    K.UNDID_THROW: _undone("throw {faces}", "{name}'s throw was undone."),
    K.UNDID_POINTS: _undone("{points:+}", "{name}'s last {points} points were undone."),
    K.UNDID_WAITING: _undone("the waiting throw", "The waiting throw was undone."),
    K.UNDID_CHANGE: _undone("the last change", "The last change to the score sheet was undone."),
    K.UNDID_LINE_UP: _undone("the new line-up", "The new line-up was undone."),
    K.UNDID_GAME: _undone("back to the last game",
        "The new game was undone, and the last is back."),

    K.IS_UP: Words("{name} is up."),
    K.CHASES: Words("{name} is up, and needs {points} to beat {other}."),
    K.LEADS: Words("{names} lead{s} with {points}.", "{names} lead{s}"),
    K.WINS_WITH: Words("{name} wins with {points}.", "{name} wins"),
    K.TAKES_POT: Words("{name} takes the pot of {money}.", "{name} wins {quarters}"),
    K.TIE_WITH: Words("{names} tie with {points}.", "A tie"),
    K.SHARE_POT: Words("They share the pot of {money}.", "They share {quarters}"),
    K.TARGET: Words("The target is {points}."),
    K.POT: Words("The pot holds {money}."),
    K.NEEDS: Words(short="needs {points}"),
    K.HAS_LEFT: Words(short="has left"),
    K.IS_OUT: Words(short="is out"),
    K.NOT_OPEN: Words(short="not open"),
    K.NOT_SAVED: Words("The box cannot save the game just now.", "not saved"),
    K.STUCK: Words("The box's {text} button is stuck down.", "{text} stuck"),
    K.TOWER_BLIND: Words("The tower cannot see the dice.", "tower blind"),
    K.NO_TOWER: Words("The box has lost touch with the tower.", "no tower"),
    K.TROUBLE: Words("The box has a warning: {text}.", "{text}"),

    K.TO_OPEN: Words("{name} needs {points} more to open.", "{points} to open|{points} more"),
    K.TO_HOLD: Words("{name} needs {points} more to hold.", "{points} to hold|{points} more"),
    K.TO_BEAT: Words("{name} needs {number} to beat {other}.", "to beat {other}"),
    K.SO_FAR: Words("{name} needs {number} more to beat {other}.", "+{points} so far"),
    K.MAY_HOLD: Words("Holding now makes {points}.", "HOLD for {points}|HOLD OK"),
    K.MUST_ROLL: Words("Hot dice must be rolled again.", "Must roll again"),
    K.BUST_COSTS: Words("A third bust would cost {number}.",
        "A bust now costs {number}|Bust: -{number}"),
    K.HOLD_OR_RISK: Words("Holding now makes {points}. A third bust would cost {number}.",
        "HOLD, or risk -{number}|Bust: -{number}"),
    K.HOLD_ENDS_IT: _urgent("HOLD starts the final round|HOLD: final round",
        "Holding now makes {points}, and starts the final round."),
    K.AHEAD: Words("", "{points} ahead"),
    K.HOLD_LEADS: _urgent("HOLD leads by {points}|HOLD leads", "Holding now leads by {points}."),
    K.HOLD_WINS: _urgent("HOLD wins by {points}|HOLD wins", "Holding now wins by {points}."),
    K.HOLD_TIES: _urgent("HOLD ties", "Holding now ties."),
    K.HOLD_LOSES: _urgent("HOLD loses", "Holding now loses."),
    K.THROW_ON: _urgent("HOLD, or throw on"),
    K.ONE_ROLL: _urgent("{rule} in ONE roll|All in ONE roll?"),
    K.SET_IN_ONE_ROLL: _urgent("{faces} in ONE roll|All in ONE roll?"),
    K.BAD_KEEP: Words("", "{text}"),  # It shows on the way to every triple, so it must not alarm.
    K.NOTHING_SCORES: _urgent("Bust", "Nothing scores, so the turn is bust."),
    K.NO_ROLL_LEFT: _urgent("Short", "No roll is left, and {points} is too few to hold."),
    K.PRESS_NEXT: _urgent("{text}: press NEXT|{text}: NEXT"),
    K.NEXT_THROWS: _urgent("{text}: {name} throws"),
    K.UNSURE: _urgent("Read right? KEEP: yes|Right? KEEP: yes",
        "The tower is unsure of these dice."),
    K.UNSURE_BUST: _urgent("Bust? NEXT: yes", "The tower is unsure that this is a bust."),
    K.IF_MISREAD: _urgent("No: nudge the dice"),
    K.THROW_WAITS: _urgent("{text} waits"),
    K.WAITS_FOR_HOLD: _urgent("{text} waits for HOLD|{text} waits: HOLD"),
    K.WAITS_FOR_NEXT: _urgent("{text} waits for NEXT|{text} waits: NEXT"),
    K.TIP_LONG_KEEP: Words("", "Long press KEEP: +{points}|Long KEEP: +{points}", S.TIP),
    K.TIP_END_TURN: Words("", "NEXT busts, HOLD banks", S.TIP),
    K.TIP_MORE: Words("", "NEXT: bust, or more|NEXT: bust/more", S.TIP),
    K.TIP_MORE_BY_DICE: Words("", "NEXT: bust. KEEP: more|KEEP: more", S.TIP),
    K.FEWER_DICE: _urgent("{faces} alone makes {points}|Only {faces}: {points}|Keep fewer",
        "Keeping only {faces} would make {points}."),
    K.ASK_BARE: _urgent("{faces} counts? KEEP|Counts? KEEP",
        "The box asks whether {faces} scores with no 1 or 5."),
    K.IF_BARE_BUSTS: _urgent("Or is it a bust? NEXT|Bust? NEXT"),
    K.THROWN_AGAIN: _urgent("{name} again? KEEP|Rethrow? KEEP"),
    K.OWN_TOTAL: Words("", "has {points}"),
    K.TIP_UNDO: Words("", "Long press NEXT: undo|Long NEXT: undo", S.TIP),
    K.TIP_UNDO_BUTTON: Words("", "{text} takes a press back|{text} goes back", S.TIP),
    K.TIP_MENU: Words("", "Long press HOLD: menu|Long HOLD: menu", S.TIP),

    K.KEEP_FIRST: Words("keep {faces}, then ", "keep {faces}, "),
    K.SHOULD_ROLL: Words("{name} should {keep}roll.", "{keep}roll"),
    K.SHOULD_ROLL_WITH: Words(
        "{name} should {keep}roll on with {number} dice or more, or else stop.",
        "{keep}roll if {number}+ dice"),
    K.SHOULD_HOLD: Words("{name} should {keep}hold.", "{keep}HOLD"),
    K.SHOULD_PASS: Words("{name} should {keep}pass the dice.", "{keep}NEXT"),
    K.CANNOT_CATCH_UP: Words("There is no catching up.", "no catching up"),
    K.WEAK_LEAD: Words("Holding would end the game on too weak a lead.",
        "too weak a lead to end on"),
    K.HOLD_NO_HELP: Words("Holding would leave a worse score to finish from.",
        "a hold would not help"),
    K.UNSEEN_DICE: Words("", "he cannot see the dice"),
    K.IF_ROLL: Words("Rolling wins {chance} of the time.", "If you roll|{chance}"),
    K.IF_HOLD: Words("Holding wins {chance} of the time.", "If you HOLD|{chance}"),
    K.IF_NEXT: Words("Passing wins {chance} of the time.", "If NEXT|{chance}"),
    K.LEAD_SURVIVES: Words("A lead with {points} lasts {chance} of the time."),
    K.SAFE_AT: Words("Any total from {points} wins nine times in ten.", "90% safe at|{points}"),
    K.MEASURED: Words("In simulated games like this, estimates were right on average to within "
        "{number} in 100."),
    K.UNMEASURED: Words("Estimates have not been measured for these rules with this many players."),
    K.CHANCE: Words("{chance} to win", "{name}|{chance}"),
    K.HINT: _urgent("Ralph: {text}"),
    K.HINT_CHANCE: Words("", "Chance to win: {chance}|Chance: {chance}"),
    K.THINKING: Words("Ralph is thinking.", "Thinking..."),
    K.NO_IDEA: Words("Ralph has no answer just now.", "No idea, sorry"),

    K.TURNED_BY_HOLD: _note("TURNING POINT", "{name} +{points}|{was} to {chance}",
        "The turning point was turn {number}: {name} banked {points}, and {other}'s chance went "
        "from {was} to {chance}."),
    K.TURNED_BY_BUST: _note("TURNING POINT", "{name} bust|{other} up to {chance}",
        "The turning point was turn {number}: {name} bust, and {other}'s chance went from {was} "
        "to {chance}."),
    K.LONGEST_ODDS: Words("{name}'s chance was lowest before turn {number}, at {chance}.",
        "Won from {chance}"),
    K.FINAL_HOLD: Words(
        "{name} started the final round with {points}, which wins {chance} of the time."),
    K.HEXED: _note("HEXED!", "{name}'s dice", "{name}'s dice are hexed, to judge by {throws}. "
        "Fair dice fool Ralph at most one game in a hundred."),
    K.NOT_HEXED: Words("In {throws}, {name}'s dice showed no sign of a hex."),
    K.LUCKY: Words("Luck added {chance} to {name}'s chances.", "{name}: luck {chance}", S.NOTE,
        "BEST LUCK", "{name} gained {chance}"),
    K.UNLUCKY: Words("Luck took {chance} from {name}'s chances."),
    K.GAVE_UP: Words("{name}'s choices gave up {chance} in chances.", "{name}'s play cost {chance}",
        S.NOTE, "CHOICES", "{name} gave up {chance}"),
    K.FLAWLESS: Words("Ralph finds no fault in {name}'s choices."),
    K.COSTLIEST: Words("The costliest, in turn {number}, gave up {chance}."),
    K.THREW: Words("{name} threw {faces} with {points} at stake."),
    K.HAD_DICE: Words("{name} had {points} with {dice} left."),
    K.CHOSE_KEEP: Words("{name} kept {faces}."),
    K.CHOSE_ROLL: Words("{name} rolled."),
    K.CHOSE_HOLD: Words("{name} held."),
    K.CHOSE_NEXT: Words("{name} passed the dice."),
    K.WOULD_KEEP: Words("Ralph would have kept {faces}."),
    K.WOULD_ROLL: Words("Ralph would have rolled."),
    K.WOULD_HOLD: Words("Ralph would have held."),
    K.WOULD_NEXT: Words("Ralph would have passed the dice."),
    K.ROLLS_UNKNOWN: Words("Luck and hexes can be judged only where whole rolls were logged, as "
        "the tower logs them."),

    K.NO_CHANGE: Words("No total or quarter changes.", "no total changes"),
    K.GAME_ENDS: Words("The game ends, and {names} win{s}.", "{names} win{s}"),
    K.NEW_WINNER: Words("{names} win{s}.", "{names} win{s}"),
    K.REOPENED: Words("The game is not over.", "Game goes on"),
    K.POT_BACK: Words("The pot goes back."),
    K.FINAL_STARTS: Words("The final round starts.", "Final round starts"),
    K.FINAL_OFF: Words("The final round is called off.", "No final round"),
    K.TOTAL: Words("{name} goes from {number} to {points}.", "{name} {number} to {points}"),
    K.NOW_OPEN: Words("{name} is open."),
    K.NOW_NOT_OPEN: Words("{name} is not open."),
    K.ORDER: Words("The order is {names}.", "{names}", spoken=""),
    K.NOW_UP: Words("{name} is up.", "{name} is up", spoken=""),
    K.NOW_UP_WITH: Words("{name} is up, with {points} so far.", "{name} is up"),
    K.TURN_DROPPED: Words("The turn in play is dropped.", "This turn is dropped"),
    K.VOID_SHORT: Words("{name}'s {points} in turn {number} does not count: it is too little.",
        "{name}'s {points} is void"),
    K.VOID_LATE: Words("{name}'s {points} in turn {number} does not count: it came after their "
        "last turn.", "{name}'s {points} is void"),
    K.GETS: Words("{name} gets {quarters}.", "{name} gets {quarters}"),
    K.PAYS: Words("{name} pays {quarters}.", "{name} pays {quarters}"),
    K.RESUMED: Words("Game {number} goes on, and {name} is up."),
    K.ABANDONED: Words("Game {number} is abandoned, and can be taken up again."),
    K.STRUCK: Words("Game {number} no longer counts in the records."),
    K.UNSTRUCK: Words("Game {number} counts again in the records."),
    K.NET_UP: Words("{name}'s net goes up by {quarters}."),
    K.NET_DOWN: Words("{name}'s net goes down by {quarters}."),
    K.MERGED: Words(
        "{name}'s games and quarters count as {other}'s, except in a game that had both."),
    K.CLAIMED: Words("{name}'s games and quarters of that night count as {other}'s."),
    K.SEPARATED: Words("The games that were played as {name} count as {name}'s again."),
    K.RETIRED: Words("{name} leaves the lists of people and the records. Their games are kept."),
    K.UNRETIRED: Words("{name} is back in the lists of people and the records."),

    K.MOVED_ON: Words("That was not logged, since the game had moved on."),
    K.JUST_ENDED: Words("The turn is logged already."),
    K.JUST_UNDONE: Words("Undo was tapped just now; wait a second to undo more."),

    K.NO_TURN: Words("{name} has no turn here. It would be turn {number}."),
    K.WRONG_POINTS: Words("The points were wrong", "Wrong points"),
    K.NOT_A_BUST: Words("It was not a bust", "Not a bust"),
    K.WAS_A_BUST: Words("It was a bust", "It was a bust"),
    K.WRONG_PLAYER: Words("It was somebody else's turn", "Wrong player"),
    K.HAD_STRAIGHT: Words("It had a straight", "A straight"),
    K.WRONG_STRAIGHTS: Words("The straights were wrong", "No straight"),
    K.MISSED_BUST: Words("We forgot a bust before this", "Forgot a bust|just before this turn"),
    K.MISSED_HOLD: Words("We forgot a hold before this", "Forgot a hold|just before this turn"),
    K.NEVER_HAPPENED: Words("This turn never happened", "Never happened|it was logged by mistake"),
    K.HAS_THE_DICE: Words("{name} has the dice", "{name} is up|nobody loses a score"),

    K.NET_WON: Words("won {money}", "{quarters} up|up {money}"),
    K.NET_LOST: Words("lost {money}", "{quarters} down|down {money}"),
    K.NET_EVEN: Words("even", "even"),
    K.OWES: Words("{name} pays {other} {money}.", "{name} pays {other}|{money}"),
    K.IF_UNPAID: Words("If no coins have changed hands:"),
    K.PAID_BUT_CORRECTED: Words("Paid in coins, but for corrections:"),
    K.ALL_PAID: Words("All paid in coins.", "All paid in coins"),
    K.ALL_SQUARE: Words("Nobody owes anything.", "Nobody owes anything"),
}
# Where the box keeps a tab, it calls for no coins.
ON_THE_TAB: dict[Kind, Words] = {
    K.ANTE: _headline(S.ANTE, "NEW GAME", "", "{name} starts|Ante on the tab"),
    K.COLLECTS: Words("{name} gets {money} on the tab.",
        "{name}: {quarters} on the tab|{quarters} on the tab"),
    K.GIVES_BACK: Words("{name} has {money} taken off the tab.",
        "{name}: {quarters} off the tab|{quarters} off the tab"),
    K.TAKES_POT: Words("{name} gets the pot of {money} on the tab.",
        "{name} wins {coins} on the tab"),
    K.SHARE_POT: Words("They share the pot of {money} on the tab.",
        "They share {coins} on the tab"),
}
# fmt: on
