"""What one cell's text can mean."""

import math
import re
import unicodedata
from typing import NamedTuple

# Stands in a workbook's cell whose formula was never calculated.
UNSAVED = "=?"
# Signs that nobody would take for a value, and so go unreported.
_SIGNS = (sign * times for sign in "?.-–—_/…" for times in range(1, 6))
BLANK = frozenset(("", *_SIGNS, "na", "n/a", "n.a", "nan", "null", "<na>"))
_NOT_KNOWN = (
    "missing|unknown|unk|not known|don't know|not done|not available|not applicable|not measured|not recorded"
    "|not tested|not reported|not assessed|not evaluated|not stated|no data|pending|lost|lost to follow-up"
    "|lost to follow up|ltfu|unbekannt|k.a|inconnu|inconnue|desconocido|desconhecido|sconosciuto|onbekend"
    "|不詳|不详|未知|不明|未做|未測|未测|未驗|未验|未檢|未检|未查|待查|缺失|遺漏|失聯|失联|失訪|失访"
    '|n/k|ditto|同上|〃|"|#n/a|#null!|#div/0!|#value!|#ref!|#name?|#num!'
)
MISSING = BLANK | {UNSAVED} | {shape.format(word) for word in _NOT_KNOWN.split("|") for shape in ("{}", "[{}]", "({})")}
YES = (
    *("1", "yes", "y", "true", "t", "positive", "pos", "present", "dead", "died", "deceased"),
    *("ja", "oui", "sí", "sì", "sim", "是", "有", "陽性", "阳性", "死亡"),
)
NO = (
    *("0", "no", "n", "false", "f", "negative", "neg", "absent", "alive", "survived", "living"),
    *("nein", "nee", "non", "não", "否", "無", "无", "陰性", "阴性", "存活"),
)
YES_NO = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
# Anything longer is prose, and no pattern need look at it.
_LONGEST_VALUE = 60


def _number(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?(?: ?%)?", re.ASCII)


NUMBERS = {"point": _number(".", ","), "comma": _number(",", ".")}
DIGITS = {"point": str.maketrans("", "", ", '’%"), "comma": str.maketrans(",", ".", ". '’%")}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?P<day>\d{{1,4}}([-/.])\d{{1,2}}\2\d{{1,4}}|\d{{2,4}}年\d{{1,2}}月(?:\d{{1,2}}日)?|(?:19|20)\d\d-[01]\d"
    rf"|\d{{1,2}}(?:st|nd|rd|th)?[- ]?{MONTH}[- ,]*\d{{2,4}}|{MONTH}[- ](?:\d{{1,2}}(?:st|nd|rd|th)?,? )?\d{{2,4}})"
    rf"(?:[ t,]+(?P<hour>\d{{1,2}}):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?P<rest>.*))?"
)
_FLAG = r"[(\[]?(?:hh?|ll?|hi|lo|high|low|[↑↓▲▼*!]+|偏?[高低])[)\]]?"
_UNIT = r"(?:[x×*] ?10[\^*e]?\d+|[^\W\d_]|[°/%])(?:[^\W\d_]|[°/%^²]|(?<=m)[23]|(?<=/)1\.73 ?|(?<= )hg| (?=hg))*"
_DRESSED = re.compile(
    rf"(?:(?P<before>[↑↓▲▼*]+|[hl](?= )) ?)?(?P<limit>[<>≤≥≦≧]=?|(?:less|more|greater) than|[大小][於于])? ?"
    rf"(?P<figure>[+-]?[.,]?\d(?:[\d.,]*\d)?)"
    rf"(?: ?(?P<upwards>\+|以[上下]|(?:or|and) (?:older|over|more|less|above|below)))?"
    rf"(?: ?(?P<unit>{_UNIT}))??(?: ?(?P<flag>{_FLAG}))?"
)
_BRACKETED = re.compile(r"\( ?([\d.,]+) ?\)")
_PAIR = re.compile(r"(\d{1,3}(?:[.,]\d{1,2})?) ?/ ?(\d{1,3}(?:[.,]\d{1,2})?)(?: ?mm ?hg)?")
_CODE = re.compile(r"[a-z]{1,4}[-_ ]?\d{2,}[a-z]?|\d{4,}[-_]?[a-z]|\d{3,}[-_/]\d+")
_SAME_UNIT = dict.fromkeys(("y", "yr", "yrs", "yo", "y/o", "year", "歲", "岁"), "years") | {"d": "days", "day": "days"}


class Dressed(NamedTuple):
    """A number with more in its cell: `<0.01`, `144 mmol/L`, `1.76 H`."""

    figure: str
    is_limit: bool
    unit: str
    flag: str


def clean(cell: str) -> str:
    """Without the differences of case, width and spacing that a reader would not notice."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("\u200b", "")
        cell = re.sub(r"^\s*–(?=\d)", "-", cell)
    cell = " ".join(cell.casefold().split())
    # A leading apostrophe only tells a spreadsheet that the cell is text.
    if cell.startswith("'") and cell.count("'") == 1:
        cell = cell[1:]
    return cell[:-1] if cell.endswith(".") and cell[-2:-1].isalpha() else cell


def number(cell: str, decimal: str) -> float:
    """NaN unless the cleaned cell is a number when written with that decimal mark."""
    # Sixteen digits make a code, which a float would merge with its neighbours.
    if len(cell) > _LONGEST_VALUE or not NUMBERS[decimal].fullmatch(cell) or (len(cell) > 15 and cell.isdigit()):
        return math.nan
    value = float(cell.translate(DIGITS[decimal]))
    # The trees work in single precision.
    return value if abs(value) < 1e30 else math.nan


def is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_VALUE and any(pattern.fullmatch(cell) for pattern in NUMBERS.values())


def is_date(cell: str) -> bool:
    return len(cell) <= _LONGEST_VALUE and DATE.fullmatch(cell) is not None


def dressed(cell: str) -> Dressed | None:
    found = _DRESSED.fullmatch(cell) if len(cell) <= _LONGEST_VALUE else None
    if found is None or not is_number(found["figure"]):
        return None
    unit = (found["unit"] or "").replace(" ", "").replace("μ", "u")
    limit = bool(found["limit"] or found["upwards"])
    return Dressed(found["figure"], limit, _SAME_UNIT.get(unit, unit), found["flag"] or found["before"] or "")


def bracketed(cell: str) -> Dressed | None:
    """A negative number as accountants write it: `(0.8)`."""
    found = _BRACKETED.fullmatch(cell)
    return Dressed(f"-{found[1]}", False, "", "") if found and is_number(found[1]) else None


def pair(cell: str) -> tuple[str, str] | None:
    """The two numbers of `120/80`."""
    found = _PAIR.fullmatch(cell)
    return (found[1], found[2]) if found else None


def is_code(cell: str) -> bool:
    """Like `T1234` or `10234b`."""
    return _CODE.fullmatch(cell[: _LONGEST_VALUE + 1]) is not None


def is_value(cell: str) -> bool:
    """Something measured or dated, and not a name."""
    return is_number(cell) or is_date(cell) or any(form(cell) for form in (dressed, bracketed, pair))


def printable(words: str) -> str:
    """With nothing that a terminal would obey."""
    return words if words.isprintable() else "".join(each if each.isprintable() else " " for each in words)
