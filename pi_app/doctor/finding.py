"""The result of one check."""

from enum import StrEnum

from msgspec import Struct

INSTALL = "run dicebox card again, or in the project's folder, run: sudo systemd/install.sh"


class Verdict(StrEnum):
    OK = "ok"
    UNKNOWN = "--"
    WARNING = "warning"
    FAULT = "FAULT"


class Finding(Struct, frozen=True):
    verdict: Verdict
    part: str
    text: str
    fix: str = ""


def ok(part: str, text: str) -> Finding:
    return Finding(Verdict.OK, part, text)


def unknown(part: str, text: str) -> Finding:
    return Finding(Verdict.UNKNOWN, part, text)


def warning(part: str, text: str, fix: str) -> Finding:
    return Finding(Verdict.WARNING, part, text, fix)


def fault(part: str, text: str, fix: str) -> Finding:
    return Finding(Verdict.FAULT, part, text, fix)
