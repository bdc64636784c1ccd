"""A tree as nested lists. The style sheet draws them top-down where they fit, and indented where they do not."""

from collections.abc import Callable, Mapping

from markupsafe import Markup

from lib.charts import palette, wording
from lib.charts.markup import bar, glyph, join, small, table, tag
from lib.experiments.rules import Node
from lib.text import Text

_MOST_DRAWN = 400


def _is_ill(leaf: Node, threshold: float) -> bool:
    return leaf.risk.count > threshold * leaf.risk.total


def _call(text: Text, leaf: Node, threshold: float = 0.5) -> Markup:
    ill = _is_ill(leaf, threshold)
    mark = glyph(palette.OUTCOME_GLYPHS[ill], palette.OUTCOME_COLOURS[ill])
    return tag("b", mark, " ", text("call.ill" if ill else "call.well"))


def _risk(text: Text, leaf: Node) -> Markup:
    return join([tag("span", text("node.counts", risk=leaf.risk)), " ", small(text("node.risk", risk=leaf.risk))])


def _crowd(node: Node) -> Markup:
    ill, well = palette.OUTCOME_GLYPHS[1] * node.risk.count, palette.OUTCOME_GLYPHS[0] * node.risk.rest
    return tag("span", glyph(ill, palette.DISEASE), glyph(well, palette.HEALTHY), css="tr-crowd")


def flowchart(
    text: Text,
    root: Node,
    lit: frozenset[str] = frozenset(),
    waiting: frozenset[str] = frozenset(),
    crowds: bool = False,
    asks: Mapping[str, str] | None = None,
    threshold: float = 0.5,
) -> Markup:
    """`lit` and `waiting` hold paths. With `crowds`, a small cohort is drawn patient by patient, with no intervals.

    For columns that the catalogue does not know, `asks` words each path's question so that its first child is yes.
    """

    crowds = crowds and root.risk.total <= _MOST_DRAWN

    def box(node: Node) -> Markup:
        counts = small(text("node.counts", risk=node.risk))
        if node.question:
            kind, parts = "fork", [tag("b", asks[node.path] if asks else wording.asked(text, node.question)), counts]
        elif node.path in waiting:
            kind, parts = "waiting", [tag("span", text("node.waiting")), counts]
        else:
            kind = "ill" if _is_ill(node, threshold) else "well"
            parts = [_call(text, node, threshold), counts if crowds else _risk(text, node)]
        picture = _crowd(node) if crowds else bar(node.risk.value, palette.DISEASE)
        return tag("div", *parts, picture, css=f"tr-node tr-{kind}", aria_current=node.path in lit and "step")

    return branching(text, root, box, first_is_yes=bool(asks))


def branching(text: Text, root: Node, box: Callable[[Node], Markup], first_is_yes: bool = False) -> Markup:
    """Each node's `box`, joined by branches."""

    def item(node: Node, answer: str = "") -> Markup:
        parts = [tag("span", answer, css="tr-answer"), box(node)] if answer else [box(node)]
        if node.question:
            yes, no = node.children if first_is_yes else wording.yes_then_no(node)
            parts.append(tag("ul", item(yes, text("yes")), item(no, text("no"))))
        return tag("li", *parts, style=f"flex-grow:{len(node.leaves())}")

    return tag("div", tag("div", tag("ul", item(root))), css="tr-flow", style=f"--leaves:{len(root.leaves())}")


def written_rules(text: Text, root: Node) -> Markup:
    rows = (
        [text("and").join(wording.conditions(text, root.answers(leaf.path))), _call(text, leaf), _risk(text, leaf)]
        for leaf in root.leaves()
    )
    return table([text("rules.if"), text("rules.then"), text("rules.risk")], rows)
