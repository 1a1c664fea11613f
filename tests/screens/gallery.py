"""Draws every screen on every display. `make pictures` runs this, and the tests compare with it."""

from pathlib import Path

from PIL import Image

from pi_app.screens.lettering import SMALL
from pi_app.screens.paint import paint
from tests.screens.scenes import scenes

FOLDER = Path(__file__).parents[2] / "docs" / "gallery"
PAGES = {
    "128x64": ((128, 64), 3, "board"),
    "128x64-standings": ((128, 64), 3, "standings"),
    "128x32": ((128, 32), 3, "board"),
    "256x64": ((256, 64), 2, "board"),
    "64x128": ((64, 128), 2, "board"),
    "32x8": ((32, 8), 6, "board"),
    "32x16": ((32, 16), 6, "board"),
    "64x16": ((64, 16), 4, "board"),
}
_WIDTH, _MARGIN, _CAPTION = 1640, 10, 24


def page(name, seats):
    size, zoom, role = PAGES[name]
    cell = size[0] * zoom + 2 * _MARGIN, size[1] * zoom + _MARGIN + _CAPTION
    across = _WIDTH // cell[0]
    sheet = Image.new("L", (across * cell[0], -(-len(seats) // across) * cell[1]), 64)
    for place, (caption, seat) in enumerate(seats.items()):
        x, y = place % across * cell[0] + _MARGIN, place // across * cell[1]
        picture = paint(seat.view, size, seat.now, role).image
        sheet.paste(200, (x, y + 10), SMALL.text(caption))
        sheet.paste(picture.resize((size[0] * zoom, size[1] * zoom)), (x, y + _CAPTION))
    return sheet


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in PAGES:
        page(name, scenes()).save(FOLDER / f"{name}.png", optimize=True)
