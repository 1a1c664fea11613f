"""Draws every screen on every display. `make pictures` runs this, and the tests compare with it."""

from pathlib import Path

from PIL import Image, ImageOps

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
# Each panel has its size in pixels, and the distance between two pixels in millimetres.
_PANELS = {
    "0.91-inch OLED": ((128, 32), 0.175),
    "0.96-inch OLED": ((128, 64), 0.17),
    "1.3-inch OLED": ((128, 64), 0.23),
    "1.54-inch OLED": ((128, 64), 0.27),
    "2.42-inch OLED": ((128, 64), 0.43),
    "3.12-inch OLED": ((256, 64), 0.30),
    "LED matrix": ((32, 8), 4),
}
_TRUE_SIZE_SCENES = "five players", "five, by dice", "five, the chase", "eight players"
_DOTS_A_MM, _AFTER_WHO_IS_UP_MS = 10, 2000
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


def true_size(seats):
    """Draw a page that shows each panel at its real size when it is printed unscaled."""
    sheet, y = Image.new("L", (190 * _DOTS_A_MM, 230 * _DOTS_A_MM), 255), 0
    for name, (size, pitch) in _PANELS.items():
        caption = SMALL.text(f"{name}, {size[0]}x{size[1]}")
        sheet.paste(0, (0, y), caption.resize((caption.width * 3, caption.height * 3)))
        width, height = (round(side * pitch * _DOTS_A_MM) for side in size)
        fitting = _TRUE_SIZE_SCENES[: sheet.width // (width + 40)]
        for place, seat in enumerate(seats[scene] for scene in fitting):
            picture = paint(seat.view, size, seat.now + _AFTER_WHO_IS_UP_MS).image.convert("L")
            picture = picture.resize((width, height), Image.Resampling.BOX)
            sheet.paste(ImageOps.expand(picture, 10), (place * (width + 40), y + 40))
        y += height + 100
    return sheet.crop((0, 0, sheet.width, y))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    seats = scenes()
    for name in PAGES:
        page(name, seats).save(FOLDER / f"{name}.png", optimize=True)
    true_size(seats).save(FOLDER / "true-size.png", optimize=True, dpi=(25.4 * _DOTS_A_MM,) * 2)
