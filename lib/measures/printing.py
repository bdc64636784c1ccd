"""Numbers as a reader sees them. A verdict is chosen from these, so it cannot contradict the figures beside it."""


def as_printed(value: float, style: str) -> float:
    """`value` after rounding by a format such as ".2f". A percentage comes back in points: 0.954 at ".0%" is 95."""
    return float(format(value, style).removesuffix("%"))


def compare(value: float, other: float, style: str) -> int:
    """1, 0 or -1 as `value` prints above, the same as, or below `other`."""
    first, second = as_printed(value, style), as_printed(other, style)
    return (first > second) - (first < second)
