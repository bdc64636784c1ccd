"""Numbers as people copy them out of an abstract. They are read from text, because 85 and 85.0 differ."""

import re
import unicodedata
from dataclasses import dataclass

from lib.measures.reported import TableError

_RATE = re.compile(r"(\d{0,3})(?:[.,·](\d{0,8}))?(%?)", re.ASCII)
_INTERVAL = re.compile(r"[(\[;].*?(\d*[.·]\d+%?)(?:[-–—~,]|to|至)(\d*[.·]?\d+%?)", re.ASCII)
_COUNT = re.compile(r"\d{1,9}|\d{1,3}([.,'])\d{3}(\1\d{3})?", re.ASCII)


@dataclass(frozen=True)
class Rounded:
    """A proportion, and how far either way its rounding reaches."""

    value: float
    reach: float = 0
    decimals: int = 1
    """Of the percentage."""

    def __str__(self) -> str:
        return f"{self.value:.{self.decimals}%}"


def _tidy(words: str) -> str:
    """Full-width digits become plain ones, and spaces go."""
    return "".join(unicodedata.normalize("NFKC", words).replace("。", ".").split())


def _figure(words: str) -> str:
    """Without what gets copied along with it: "n=", an interval or a share after it, and a closing comma."""
    return re.split(r"[(\[±;]", _tidy(words))[0].rpartition("=")[2].rstrip(",.")


def limits(words: str) -> tuple[Rounded, ...]:
    """The interval in "0.85 (95% CI 0.81-0.89)". Empty if there is none."""
    found = _INTERVAL.search(_tidy(words))
    return (rate(found[1]), rate(found[2])) if found else ()


def rate(words: str) -> Rounded:
    """Up to 1 is a proportion, unless it ends in %. Anything larger is a percentage."""
    match = _RATE.fullmatch(_figure(words))
    if not match or not (match[1] or match[2]):
        raise TableError("not_a_rate")
    whole, fraction, sign = match.groups("")
    value, decimals = float(f"0{whole}.{fraction}"), len(fraction)
    if value > 100:
        raise TableError("percent")
    if sign or value > 1:
        return Rounded(value / 100, 0.005 / 10**decimals, decimals)
    # A bare 0 or 1 is not rounded to the nearest hundred per cent.
    decimals = 2 if value in (0, 1) and decimals < 2 else decimals
    return Rounded(value, 0.5 / 10**decimals, max(decimals - 2, 0))


def count(words: str) -> int:
    if not _COUNT.fullmatch(tidy := _figure(words)) or not (number := int(re.sub(r"\D", "", tidy))):
        raise TableError("not_a_count")
    return number
