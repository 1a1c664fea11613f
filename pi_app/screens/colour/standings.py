"""The table between turns: five players at once, each with a bar towards the target."""

from pi_app.screens.colour import captions
from pi_app.screens.colour.canvas import (
    FAINT,
    GOLD,
    GREY,
    HEIGHT,
    RED,
    WHITE,
    WIDTH,
    Canvas,
    colour_of,
)
from pi_app.screens.colour.captions import PITCH, Caption
from pi_app.screens.colour.fonts import SMALL, TALL
from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import OUT, score_text
from pi_app.screens.lettering import Font, figure
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import Sprite, drawn, row
from pi_app.view.model import NEEDS, ChaseStatus, Standing, TurnView, View

ROTATE_MS = 3000
ROWS = 5
CROWN = drawn("#.#.# #.#.# ##### ##### #####")
UP = drawn("#.. ##. ### ##. #..")
NEED = drawn("..#.. ...#. ##### ...#. ..#..")

_MARGIN = CROWN.width + 1
_SHORT_BAR, _LEAST_BAR, _LEAST_NAME = 7, 4, 22
_ROOMY = TALL.height + 4  # a row with its bar beneath it
_LESSON_LEFT, _LESSON_MS = 40, 6000


def between_turns(canvas: Canvas, view: View, turn: TurnView, time: FrameTime) -> None:
    """Nothing but a warning takes a player's row."""
    spare = ROWS - len(view.standings)
    lesson = [] if view.resting or view.warnings else captions.legend(turn.legend)
    if spare <= 0 and lesson and not view.leader and _lesson_is_due(view, time):
        table(canvas, view, HEIGHT, time, right=_LESSON_LEFT - 2)
        _lesson_beside(canvas, view, turn, lesson, time)
        return
    said = captions.warnings(view)
    if spare > 0:
        said += [Caption(f"{NEEDS} {figure(turn.needs)}", RED)] if turn.needs else []
        said += captions.prompts(view, turn.prompts[1:])  # The first is the goal, which can wait.
        said += lesson + captions.prompts(view, turn.tips if lesson else ())
    table_over(canvas, view, said, time, needs=turn.needs if spare <= 0 else None)


def table_over(
    canvas: Canvas, view: View, said: list[Caption], time: FrameTime, needs: int | None = None
) -> None:
    wanted = sum(len(SMALL.wrap(caption.text, WIDTH)) for caption in said)
    lines = min(wanted, 2 if len(view.standings) <= ROWS - 2 else 1)
    table(canvas, view, HEIGHT - PITCH * lines, time, needs=needs)
    captions.footer(canvas, said, lines, view.since, time)


def table(
    canvas: Canvas,
    view: View,
    height: int,
    time: FrameTime,
    right: int = WIDTH,
    needs: int | None = None,
) -> None:
    players = on_show(view, (height + 1) // PITCH, time)
    pitch = (height + 1) // len(players)
    spare = height + 1 - PITCH * len(players)
    fonts = [
        TALL if pitch > TALL.height or (player is view.leader and spare >= 2) else SMALL
        for player in players
    ]
    gap = min(6, (height + 1 - sum(font.height for font in fonts)) // len(players))
    score_width = max(SMALL.width(score_text(player)) for player in view.standings)
    y = 0
    for player, font in zip(players, fonts, strict=True):
        if pitch >= _ROOMY:
            line(canvas, view, player, y, font)
            thickness = 2 if pitch == _ROOMY else 3
            _race(canvas, view, player, 0, y + font.height + 1, (WIDTH, thickness))
            y += pitch
        else:
            if not (needs and player.up and _chasers_row(canvas, view, player, y, needs, time)):
                _row(canvas, view, player, y, font, right, score_width)
            y += font.height + gap


def on_show(view: View, places: int, time: FrameTime) -> list[Standing]:
    """The leader and whoever is up stay, and the rest take turns. All keep their order."""
    if len(view.standings) <= places:
        return list(view.standings)
    fixed = [player for player in view.standings if player is view.leader or player.up]
    rest, free = [p for p in view.standings if p not in fixed], places - len(fixed)
    page = time.step(view.since, ROTATE_MS) % -(-len(rest) // free)
    start = min(page * free, len(rest) - free)
    return [player for player in view.standings if player in fixed + rest[start : start + free]]


def line(
    canvas: Canvas,
    view: View,
    player: Standing,
    y: int,
    font: Font = SMALL,
    right: int = WIDTH,
    name_ends: int = WIDTH,
) -> None:
    """Draw a player's marks, name and score."""
    x, middle = 0, y + (font.height - CROWN.height) // 2
    out = player.chase is ChaseStatus.OUT
    for mark, colour, shown in (UP, WHITE, player.up), (CROWN, GOLD, player.leads), (OUT, RED, out):
        if shown:
            canvas.put(mark, x, middle, colour)
            x += mark.width + 1
    x = max(x, _MARGIN)
    score = font.text(score_text(player))
    ink = GOLD if player.leads else WHITE if player.open and not out else GREY
    canvas.put(score, right - score.width, y, ink)
    room = min(name_ends, right - score.width - 1) - x
    canvas.put(name_of(view, player.name, font, room), x, y, colour_of(view, player.name))


def name_of(view: View, name: str, font: Font, width: int) -> Sprite:
    return font.text(Names(view.seats, capitals=True, mark="").short(name, font, width))


def _row(
    canvas: Canvas, view: View, player: Standing, y: int, font: Font, right: int, score_width: int
) -> None:
    if right < WIDTH:  # Nobody has scored, so the lesson has the bars' place.
        line(canvas, view, player, y, font, right)
        return
    end = right - score_width - 1
    start = _bars_start(view, end)
    line(canvas, view, player, y, font, name_ends=start - 1)
    _race(canvas, view, player, start, y + font.height // 2 - 1, (end - start, 2))


def _chasers_row(
    canvas: Canvas, view: View, player: Standing, y: int, needs: int, time: FrameTime
) -> bool:
    """Put what is needed in the bar's place, or return False while a crowded name has its turn."""
    need = row([NEED, SMALL.text(figure(needs))], gap=1)
    start = WIDTH - SMALL.width(score_text(player)) - 3 - need.width
    crowded = start - 1 - _MARGIN < name_of(view, player.name, SMALL, _LEAST_NAME).width
    if start < _MARGIN or (crowded and not time.step(view.since, captions.PAGE_MS) % 2):
        return False
    line(canvas, view, player, y, name_ends=0 if crowded else start - 1)
    canvas.put(need, start, y, RED)
    return True


def _bars_start(view: View, end: int) -> int:
    """The bars hold still as marks come and go, and give way only if that makes names whole."""
    both_marks = _MARGIN + UP.width + 1
    steady = min(both_marks + _longest_name(view) + 1, end - _SHORT_BAR)
    names = Names(view.seats, capitals=True)
    needed = max(
        (both_marks if each.up and each.leads else _MARGIN) + SMALL.width(names.whole(each.name))
        for each in view.standings
    )
    return max(steady, needed + 1) if needed < end - _LEAST_BAR else steady


def _race(
    canvas: Canvas, view: View, player: Standing, x: int, y: int, size: tuple[int, int]
) -> None:
    """The bar ends at the target, or in the chase at the score to beat."""
    goal = max(view.target, view.standings[0].score, 1)
    if player.open:
        canvas.bar(x, y, size, player.score / goal, colour_of(view, player.name))
    else:  # A penalty hides the dashes that say "not open", so the track says it too.
        canvas.put(drawn(("#." * WIDTH)[: size[0]]), x, y + size[1] - 1, FAINT)


def _longest_name(view: View) -> int:
    names = Names(view.seats, capitals=True)
    return max(SMALL.width(names.whole(each.name)) for each in view.standings)


def _lesson_is_due(view: View, time: FrameTime) -> bool:
    """A lesson that would cut names short takes turns with the whole table."""
    room = _LESSON_LEFT - 3 - _MARGIN - max(SMALL.width(score_text(p)) for p in view.standings)
    return _longest_name(view) <= room or time.step(view.since, _LESSON_MS) % 3 > 0


def _lesson_beside(
    canvas: Canvas, view: View, turn: TurnView, lesson: list[Caption], time: FrameTime
) -> None:
    width = WIDTH - _LESSON_LEFT
    said = lesson + captions.prompts(view, turn.tips, width)
    pages = [page for caption in said for page in captions.pages([caption], ROWS, width)]
    page = captions.due_page(pages, view.since, time)
    captions.write(canvas, page, (HEIGHT + 1 - PITCH * len(page)) // 2, left=_LESSON_LEFT)
