"""Columns, questions and numbers in clinical words."""

import math
from collections.abc import Sequence

from lib.cohorts.columns import YES_NO, Column, describe
from lib.experiments.rules import Node, TreeQuestion
from lib.measures.scores import Estimate, Proportion
from lib.text import Text


def name(text: Text, feature: str) -> str:
    return text(f"column.{feature}")


def axis_title(text: Text, feature: str | Column) -> str:
    column = describe(feature)
    if column.codes or not unit(text, column):
        return name(text, column.name)
    return text("with_unit", name=name(text, column.name), unit=unit(text, column))


def unit(text: Text, column: Column) -> str:
    recorded = text(f"unit.{column.name}")
    if column.si_factor is None:
        return recorded
    return text("si_rule", unit=recorded, factor=f"{column.si_factor:.3g}", si=text(f"si_unit.{column.name}"))


def value(text: Text, feature: str | Column, amount: float) -> str:
    column = describe(feature)
    if column.codes:
        return text(f"code.{column.name}.{amount:g}")
    recorded = text("amount", amount=f"{amount:g}", unit=text(f"unit.{column.name}")).strip()
    if column.si_factor is None:
        return recorded
    converted = text("amount", amount=f"{amount * column.si_factor:.3g}", unit=text(f"si_unit.{column.name}"))
    return text("with_unit", name=recorded, unit=converted)


def _span(text: Text, column: Column, above: float, up_to: float) -> str:
    label = name(text, column.name)
    if column.codes:
        labels = [value(text, column, code) for code in column.codes if above < code <= up_to]
        return labels[0] if column.codes == YES_NO else text("one_of", name=label, values=text("or").join(labels))
    if up_to == math.inf:
        return f"{label} > {value(text, column, above)}"
    lower = "" if above == -math.inf else f"{value(text, column, above) if column.si_factor else f'{above:g}'} < "
    return f"{lower}{label} ≤ {value(text, column, up_to)}"


def conditions(text: Text, answers: Sequence[tuple[TreeQuestion, bool]]) -> list[str]:
    """What is known after these answers, with each predictor mentioned once."""
    bounds: dict[Column, tuple[float, float]] = {}
    for question, yes in answers:
        above, up_to = bounds.get(question.column, (-math.inf, math.inf))
        bounds[question.column] = (above, question.cut) if yes else (question.cut, up_to)
    return [_span(text, column, *limits) for column, limits in bounds.items()]


def condition(text: Text, question: TreeQuestion, yes: bool = True) -> str:
    return conditions(text, [(question, yes)])[0]


def asks_lower_side(question: TreeQuestion) -> bool:
    """A category is asked about by its shorter list: "Thallium scan: normal?"."""
    codes = question.column.codes
    return not codes or 2 * sum(code <= question.cut for code in codes) < len(codes)


def yes_then_no(node: Node) -> tuple[Node, ...]:
    """Its children, by the answers to its question as `asked`."""
    return node.children if node.question is None or asks_lower_side(node.question) else node.children[::-1]


def asked(text: Text, question: TreeQuestion) -> str:
    return text("question", condition=condition(text, question, asks_lower_side(question)))


def percent_range(text: Text, low: float, high: float) -> str:
    return text("range", low=f"{low:.0%}", high=f"{high:.0%}")


def estimate(text: Text, value: Estimate, style: str) -> str:
    middle, low, high = (format(each, style.replace(".", "z.")) for each in (value.value, value.low, value.high))
    return text("estimate", value=middle, interval=text("range", low=low, high=high))


def with_interval(text: Text, share: Proportion) -> str:
    if share.total == 0:
        return text("nobody")
    interval = percent_range(text, share.low, share.high)
    return text("estimate", value=text("too_few") if share.too_few else f"{share.value:.0%}", interval=interval)
