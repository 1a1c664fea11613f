"""Text as people really save and type it, shared by game sheets and the configuration."""

import re
import unicodedata

from pi_app.rules.refusal import Refused

MOST_BYTES = 1024 * 1024

_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
# These are byte order marks, zero-width spaces, direction marks, soft hyphens and DOS's last byte.
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u200e\u200f\u202a-\u202e\xad\x1a]")
_NUMBER = re.compile(r"[+-]?(\d{1,18}|\d{1,3}([, ]\d{3}){1,5})")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def lines_of(data: bytes) -> list[str]:
    if len(data) > MOST_BYTES:
        raise Refused("the file is over the limit of 1 MB")
    # Importing the decoder would make the first frame a fifth later, and ASCII needs none.
    text = data.decode() if data.isascii() else _decode(data)
    if "\0" in text:
        raise Refused("this is not plain text; save it as UTF-8")
    return _LINE_END.split(_INVISIBLE.sub("", text))


def _decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.unicode_markup and decoded.contains_replacement_characters:
        raise Refused("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return decoded.unicode_markup or ""


def tidy(text: str) -> str:
    """Leave one plain space between words, and one spelling for each accented letter."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def whole_number(text: str) -> int | None:
    return int(re.sub("[, ]", "", text)) if _NUMBER.fullmatch(text) else None


def yes_or_no(text: str) -> bool | None:
    return _TRUTH.get(text.lower())
