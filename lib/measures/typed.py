"""Numbers as people copy them out of an abstract. They are read from text, because 85 and 85.0 differ."""

import re
import unicodedata
from dataclasses import dataclass

from lib.measures.reported import TableError

_RATE = re.compile(r"(\d{0,3})(?:[.,·](\d{0,8}))?(%?)", re.ASCII)
# What gets copied along after a figure: an interval, a share or a spread.
_BESIDE = re.compile(r"[(\[±;]|\+/-|(?:,|(?<=%)|\s)\s*(?=9\d\s*%\s*[^\W\d]|CI\b)", re.IGNORECASE)
# The words before an interval's limits, in any language: "95% CI", "IC 95%", "95% bootstrap interval".
_LABEL = re.compile(r"(?:95%)?(?:[^\W\d_]\.?)+(?:95%)?[:,=]?|95%[:=]")
_MEASURE = re.compile(r"^(?:AUROC|AUC|C[- ]?(?:index|statistic))\s*:?", re.IGNORECASE)
_OTHER_SPAN = re.compile(r"IQR|range|quartile|min|四分位|範圍|范围", re.IGNORECASE)
_NUMBER = r"(\d*[.,·]?\d+%?)"
# A comma parts two limits only where it cannot be a decimal comma, as it is in "0,85 (0,02)".
_LIMITS = re.compile(
    rf"{_NUMBER}(?:[-~;]|to|至|到){_NUMBER}|(\d*[.·]\d+%?|\d\d%?),{_NUMBER}|(\d+,\d+%?),(\d+,\d+%?)", re.ASCII
)
# What follows an interval: a P value or a count, or words after its bracket.
_AFTER_LIMITS = re.compile(r"([;,]\s*[pPnN]\s*[<=>].*|[)\]]\s*[;,]?\s*[^\s\d(\[:.;,)\]].*)")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"〜": "~", "。": "."})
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


def _split(words: str) -> tuple[str, str]:
    """The figure without spaces or a label such as "n=", and what follows it. Full-width digits become plain ones."""
    plain = unicodedata.normalize("NFKC", words).translate(_DASHES).strip()
    plain = _MEASURE.sub("", plain)
    found = _BESIDE.search(plain, _first_digit(plain))
    end = found.start() if found else len(plain)
    return "".join(plain[:end].split()).rpartition("=")[2].rstrip(",."), plain[end:].strip(" ,;")


def _first_digit(words: str) -> int:
    found = re.search(r"\d", words)
    return found.start() if found else 0


def _figure(words: str) -> str:
    return _split(words)[0]


def beside(words: str) -> str:
    """What follows the figure. Empty if nothing does."""
    return _split(words)[1]


def _interval(words: str) -> tuple[tuple[str, ...], str]:
    """Its two limits, and whatever follows them. With no 95% interval, all that follows the figure is left."""
    pieces = _AFTER_LIMITS.split(beside(words), maxsplit=1)
    bare = re.sub(r"[\s()\[\]]", "", pieces[0]).lstrip(",;").rstrip(".,;")
    label = _LABEL.match(bare)
    found = _LIMITS.fullmatch(bare[label.end() if label else 0 :])
    if not found or _OTHER_SPAN.search(bare):
        return (), beside(words)
    return tuple(filter(None, found.groups())), "".join(pieces[1:]).strip(" ()[],;")


def limits(words: str) -> tuple[Rounded, ...]:
    """The interval in "0.85 (95% CI 0.81-0.89)". Empty if there is none."""
    return tuple(map(rate, _interval(words)[0]))


def beyond_limits(words: str) -> str:
    """What follows the figure and is not its interval."""
    return _interval(words)[1]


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
