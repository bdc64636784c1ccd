"""The blocks that a page is made of, in the order that a lesson reads."""

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib import takehome
from lib.charts import markup, scorecards
from lib.cohorts.case import OWN
from lib.course import outline
from lib.experiments.models import forest_size
from lib.measures.scores import Scores
from lib.server import internals, replay
from lib.takehome import roster
from lib.text import Text
from lib.ui import asking, cached, controls, menu, shell, state
from lib.ui.ready import show
from lib.ui.record import browser
from lib.ui.state import Setting


def _opening(text: Text, borrows: bool) -> None:
    st.title(text("title"), anchor=False)
    if "scene" in text:
        st.markdown(text("scene"))
    if borrows:
        st.caption(text("borrowed"))


def open(page: str) -> Text:
    if not shell.is_running():
        # On a fresh server's first request, Streamlit runs a deep link's page without app.py.
        shell.run()
        st.stop()
    current = state.visit()
    # The lesson on leakage needs a column that is known only later.
    borrows = page == "leakage" and current.case is not None and current.case.hindsight is None
    if borrows:
        current.text = current.text.about(None)
    text = current.text.of(page)
    replay.fixed(_opening, text, borrows)
    if page in outline.NUMBERED:
        asking.prediction(page)
    state.visit().script = None
    return text


def _definitions(text: Text, terms: Sequence[str]) -> list[str]:
    """Some terms belong to one case, and the others have no words for them."""
    return [text(f"term.{term}") for term in terms if f"term.{term}" in text]


def define(*terms: str) -> None:
    text = state.visit().text
    if known := _definitions(text, terms):
        replay.fixed(st.caption, text.sentences(known))


def _about_the_patients(text: Text) -> list[str]:
    """What the lessons do differently on this case."""
    case = state.visit().case if text.case else None
    if case is None:
        return []
    applies = {
        "gaps": case.cohort.gaps is not None,
        "large": case.cohort.large and text.page not in ("tree", "splits", "overfitting"),
        "private": case.is_private,
    }
    notes = [text(f"term.{name}", trees=forest_size(case.cohort)) for name in applies if applies[name]]
    return [*notes, text("say.credit")]


def _seed(text: Text) -> None:
    with st.popover(text("split_button", seed=state.SEED.value), key="split"):
        controls.number(state.SEED)
        replay.fixed(st.markdown, text("split_help"))
        st.button(text("reset"), on_click=state.reset)


@st.fragment
def _on_its_own(body: Callable[[], None]) -> None:
    """A control in here reruns this part alone, at about half the cost of the page."""
    if not shell.is_running() and browser.is_behind():
        st.rerun()
    body()
    if not shell.is_running():
        state.write_url()


def _tab_bar(
    bodies: Sequence[Callable[[], None]], run: Callable[[Callable[[], None]], None], given: Setting[str] | None
) -> None:
    text, names = state.visit().text, [body.__name__ for body in bodies]
    setting, labels = given or Setting("tab", names, names[0]), [text(f"tab.{name}") for name in names]
    index = names.index(setting.value)
    panels = st.tabs(
        labels,
        **controls.bound(
            "tab", labels[index], lambda label: setting.set(names[labels.index(label)]), names[0] if given else ""
        ),
    )
    with panels[index]:
        if text.page in outline.DECLARED and names[index] in outline.DECLARED[text.page].held_tabs and held("tab"):
            state.visit().script = None
        else:
            run(bodies[index])


def tabs(*bodies: Callable[[], None], setting: Setting[str] | None = None) -> None:
    """Only the open tab runs. A function's name is its tab's code in the URL.

    A page that shows only some of its tabs at a time gives the `setting` that knows them all.
    """
    page = state.visit().page
    # The open script shows the settings, so while it is open a control must rerun the whole page.
    run = _on_its_own if page in outline.LESSONS and not st.session_state.get(f"code_{page}") else operator.call
    run(partial(_tab_bar, bodies, run, setting))


def choice(name: str, *bodies: Callable[[], None]) -> None:
    """Within a tab, one short demonstration at a time."""
    names = [body.__name__ for body in bodies]
    bodies[names.index(controls.radio(Setting(name, names, names[0])))]()


def stage(name: str = "") -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Places for the control, the picture and the reading. A tab's second stage needs a name."""
    frame = st.container(key=f"stage{name}")
    with frame:
        # The reading comes last, so it needs no frame of its own.
        return st.container(), st.container(gap="xsmall"), frame


def held(what: str) -> bool:
    """True, leaving a note in its place, while what answers the prediction waits for the reader's guess."""
    if waiting := asking.is_waiting():
        show(markup.tag("div", state.visit().text(f"held.{what}"), css="tr-held"))
    return waiting


def heading(words: str) -> None:
    st.header(words, anchor=False)


class _Followed(NamedTuple):
    """`slider` is a selector, or None if there is only one step. `first` is what the slider reports at its start."""

    slider: str | None
    first: int
    step: int


def _followed(follows: Setting | None) -> _Followed | None:
    if follows is None:
        return None
    if len(follows.options) == 1:
        return _Followed(None, 0, 0)
    # A slider over a range reports its value; any other, its position.
    first = follows.options.start if isinstance(follows.options, range) else 0
    slider = f'[class*="st-key-{follows.name}__"] input[type="range"]'
    return _Followed(slider, first, follows.options.index(follows.value))


def _spec(drawn: Any, followed: _Followed | None) -> dict[str, Any]:
    if followed is None:
        return drawn.spec
    return drawn.following(*followed) if followed.slider else drawn.at(followed.step)


def spec_of(drawn: Any, follows: Setting | None) -> dict[str, Any]:
    return _spec(drawn, _followed(follows))


def _figure(drawn: Any, followed: _Followed | None) -> None:
    st.vega_lite_chart(_spec(drawn, followed), alt=drawn.alt)
    show(drawn.below)


def figure(builder: Callable[..., Any], *arguments: Hashable, follows: Setting | None = None) -> None:
    """A chart with its caption and numbers. One that `follows` a slider holds every step, and moves with the drag."""
    drawn = cached.drawing(builder, state.visit().text, *arguments)
    replay.fixed(_figure, drawn, _followed(follows))


def figure_beside(
    words: str, builder: Callable[..., Any], *arguments: Hashable, follows: Setting | None = None
) -> None:
    """A stage that has no control. A tab can show each `builder` this way once."""
    with st.container(key=f"beside_{builder.__name__}"):
        st.markdown(words)
        figure(builder, *arguments, follows=follows)


def block(builder: Callable[..., Any], *arguments: Hashable) -> None:
    """A table or flowchart."""
    replay.fixed(show, cached.drawing(builder, state.visit().text, *arguments))


def scorecard(scores: Scores, who: str = "test", **values: object) -> None:
    block(scorecards.scorecard, scores, state.visit().text(f"who.{who}", patients=scores.patients, **values))


def scoreboard(rows: dict[str, Scores], who: str = "test", **values: object) -> None:
    patients = next(iter(rows.values())).patients
    block(scorecards.scoreboard, tuple(rows.items()), state.visit().text(f"who.{who}", patients=patients, **values))


def link(page: str, label: str | None = None, **parameters: object) -> None:
    current = state.visit()
    if page == current.page:
        # Streamlit treats a link to the open page as no move at all.
        st.button(label or page, type="tertiary", key=f"to_{parameters}", on_click=state.replace, args=(parameters,))
    else:
        query = tuple((name, str(value)) for name, value in parameters.items())
        replay.fixed(st.page_link, menu.pages(current.text.language)[page], label=label, query_params=query)


def moved(page: str, **parameters: str) -> None:
    """Opens what an old link to this page now means. Back stays here instead, or it could never leave."""
    state.replace({})
    if not internals.came_by_back_or_forward():
        st.switch_page(menu.pages(state.visit().text.language)[page], query_params=parameters)


def download(label: str, name: str, content: Callable[[], str | bytes]) -> None:
    """`content` is called on the click, outside the page's run."""
    st.download_button(label, content, file_name=name, on_click="ignore")


def reproduce(view: str, **constants: object) -> None:
    """Name the cell of the lesson's script that computes what is on screen, and the values of its constants."""
    state.visit().script = (view, constants)


def _script(text: Text, settings: dict[str, object]) -> None:
    chosen = state.visit().script
    if chosen is None:
        st.markdown(text("code_absent"))
        return
    view, constants = chosen
    case = state.visit().case if text.case and view not in takehome.HEART_ONLY_VIEWS else None
    code = takehome.view_script(text.page, view, case=case, SEED=state.SEED.value, **settings | constants)
    st.markdown(text("code_intro"))
    st.code(code, language="python")
    download(text("code_download"), f"{text.page}_{view}.py", lambda: code)
    if case and case.is_private:
        st.caption(text("code_private"))
    elif case and case.catalogue == OWN:
        download(text("code_table"), f"{case.name}.csv", partial(roster.own_table, case))


def _code(text: Text, settings: dict[str, object]) -> None:
    fold = st.expander(text("code_title"), key=f"code_{text.page}", on_change=state.touch)
    if fold.open:
        with fold:
            _script(text, settings)
            link("data", text("code_data"), tab="download")


def _caveats_and_maths(text: Text) -> None:
    standing = text.sentences([text("standing"), text("not_advice")])
    st.markdown(f"## {text('trust')}\n{text('caveat')}\n\n:small[{standing}]", anchors=False)
    st.expander(text("maths_title")).markdown(text("maths"))


def _takeaways(text: Text) -> None:
    st.markdown(f"## {text('take_away')}\n{text('takeaways')}\n\n{text('names')}", anchors=False)


def close(**settings: object) -> None:
    """The caveats, the depth, the checks, what to take away and the way on.

    `settings` fill script constants for every view.
    """
    text = state.visit().text
    if notes := _definitions(text, outline.DECLARED[text.page].terms) + _about_the_patients(text):
        replay.fixed(st.caption, text.sentences(notes))
    _seed(text)
    replay.fixed(_caveats_and_maths, text)
    _code(text, settings)
    asking.checks(text.page)
    replay.fixed(_takeaways, text)
    if text.page in outline.NUMBERED:
        _way_on(text)


def _way_on(text: Text) -> None:
    part = outline.DECLARED[text.page].part
    if text.page == outline.PARTS[part][-1]:
        link("quiz", text("closing_quiz"), tab=outline.QUIZZES[part][1])
    following = outline.after(text.page, outline.NUMBERED)
    if following and following not in state.visit().deployment.hidden:
        link(following, text("next", title=text(f"page.{following}")))
