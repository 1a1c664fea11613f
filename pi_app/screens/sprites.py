"""Small one-bit pictures, and ways to put them together that cannot make them overlap.

Sprites are cached and shared, so nothing may draw on one that it was given.
"""

from collections.abc import Iterable, Sequence

from PIL import Image, ImageChops

Sprite = Image.Image
Size = tuple[int, int]

START, MIDDLE, END = 0.0, 0.5, 1.0


def blank(width: int, height: int) -> Sprite:
    return Image.new("1", (max(width, 0), max(height, 0)))


def solid(width: int, height: int) -> Sprite:
    return Image.new("1", (max(width, 0), max(height, 0)), 255)


def drawn(art: str) -> Sprite:
    """Make a sprite from rows of `#` and `.` with spaces between them."""
    rows = art.split()
    pixels = bytes(255 * (dot == "#") for row in rows for dot in row)
    return Image.frombytes("L", (len(rows[0]), len(rows)), pixels).convert("1")


def place(canvas: Sprite, sprite: Sprite, x: int, y: int) -> None:
    """Paste a sprite. All pasting goes through here, so that tests can see one being cut off."""
    canvas.paste(sprite, (x, y))


def framed(sprite: Sprite, size: Size, x: float = MIDDLE, y: float = MIDDLE) -> Sprite:
    canvas = blank(*size)
    place(canvas, sprite, int((size[0] - sprite.width) * x), int((size[1] - sprite.height) * y))
    return canvas


def row(sprites: Sequence[Sprite], gap: int = 0, align: float = MIDDLE) -> Sprite:
    height = max((sprite.height for sprite in sprites), default=0)
    canvas = blank(sum(sprite.width + gap for sprite in sprites) - gap, height)
    x = 0
    for sprite in sprites:
        place(canvas, sprite, x, int((height - sprite.height) * align))
        x += sprite.width + gap
    return canvas


def column(sprites: Sequence[Sprite], gap: int = 0, align: float = MIDDLE) -> Sprite:
    sprites = [sprite for sprite in sprites if sprite.height]
    width = max((sprite.width for sprite in sprites), default=0)
    canvas = blank(width, sum(sprite.height + gap for sprite in sprites) - gap)
    y = 0
    for sprite in sprites:
        place(canvas, sprite, int((width - sprite.width) * align), y)
        y += sprite.height + gap
    return canvas


def apart(left: Sprite, right: Sprite, width: int, align: float = MIDDLE) -> Sprite:
    return row([left, blank(width - left.width - right.width, 0), right], align=align)


def spread(sprites: Sequence[Sprite], size: Size, align: float = MIDDLE) -> Sprite:
    """Stack sprites with the spare height shared out evenly round them."""
    sprites = [sprite for sprite in sprites if sprite.height]
    gap = max(0, size[1] - sum(sprite.height for sprite in sprites) + 1) // (len(sprites) + 1)
    return framed(column(sprites, gap, align), size, align)


def text_row(line: Sprite, size: Size, lit: bool = False) -> Sprite:
    """Centre a line of text. An odd row goes above it, since its tails leave a space below."""
    canvas = blank(*size)
    place(canvas, line, (size[0] - line.width) // 2, (size[1] - line.height + 1) // 2)
    return inverted(canvas) if lit else canvas


def inverted(sprite: Sprite) -> Sprite:
    return ImageChops.invert(sprite)


def chip(sprite: Sprite, size: Size) -> Sprite:
    """Draw the sprite dark on a lit ground with rounded corners."""
    canvas = inverted(framed(sprite, size))
    for x in (0, size[0] - 1):
        for y in (0, size[1] - 1):
            canvas.putpixel((x, y), 0)
    return canvas


def outlined(sprite: Sprite, size: Size) -> Sprite:
    return chip(inverted(framed(sprite, (size[0] - 2, size[1] - 2))), size)


def scaled(sprite: Sprite, factor: int) -> Sprite:
    if factor == 1 or not sprite.width:
        return sprite
    return sprite.resize((sprite.width * factor, sprite.height * factor), Image.Resampling.NEAREST)


def fits(sprite: Sprite, size: Size) -> bool:
    return sprite.width <= size[0] and sprite.height <= size[1]


def first_fit(candidates: Iterable[Sprite], size: Size) -> Sprite | None:
    return next((sprite for sprite in candidates if fits(sprite, size)), None)


def gauge(fraction: float, size: Size) -> Sprite:
    width, height = size
    inside = framed(solid(int((width - 4) * fraction), height - 4), (width - 4, height - 4), START)
    return outlined(inside, size)
