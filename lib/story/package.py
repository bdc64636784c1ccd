"""The scenes as the player takes them, and the player and scenes together as one file."""

import json
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from lib.charts import palette, scripts
from lib.charts.markup import tag
from lib.cohorts.case import HEART
from lib.course import runsheets, slides
from lib.story import many_trees, one_tree, still
from lib.story.facts import Facts
from lib.story.stage import SIDE, Frame, Places, Scene
from lib.text import Text

PLAYER = Path(__file__).with_name("player")
_BUILDERS = vars(one_tree) | vars(many_trees)
SCENES = tuple(_BUILDERS[name] for name in slides.SCENES)


def _words(text: Text, facts: Facts, scene: str = "") -> Text:
    """The story's words about the patients whom this scene shows. Some scenes borrow the heart's."""
    is_borrowed = runsheets.borrows_patients(slides.TOLD_WITH.get(scene, scene), facts.case)
    return Text(text.language, "story", None if is_borrowed else facts.case)


def scenes(text: Text, facts: Facts) -> list[Scene]:
    return [build(_words(text, facts, build.__name__), facts) for build in SCENES]


def _key(text: Text, scene: Scene, frame: Frame) -> list[list[str]]:
    """Each symbol that the frame needs, its colour and its meaning."""
    is_heart_failure = scene.name == "leak" and text.case is None
    letters, (ill, well) = set(frame.looks.values()), ("died", "alive") if is_heart_failure else ("ill", "well")
    key = []
    if letters != {"u"}:
        key += [["▲", palette.DISEASE, text(ill)], ["●", palette.HEALTHY, text(well)]]
    if letters & {"I", "W"}:
        key.append(["△○", palette.GREY, text("wrong")])
    if scene.name == "vote" and letters == {"u"}:
        key += [["■", palette.DISEASE, text("vote.for")], ["□", palette.HEALTHY, text("vote.against")]]
    return key


def _query(text: Text, facts: Facts) -> str:
    """For a link to a lesson."""
    return urlencode({"lang": text.language, **runsheets.naming(facts.case.name if facts.case else HEART)})


def payload(text: Text, facts: Facts) -> str:
    return _as_json(_words(text, facts), facts, scenes(text, facts))


def _as_json(text: Text, facts: Facts, built: list[Scene]) -> str:
    """Frames refer by number to `parts`, so that what several share is sent once."""
    parts = dict[str, int]()

    def part(value: object) -> int:
        return parts.setdefault(json.dumps(value), len(parts))

    def flat(places: Places) -> list[int]:
        return [number for patient, spot in sorted(places.items()) for number in (patient, *spot)]

    def packed(scene: Scene, frame: Frame) -> dict[str, Any]:
        return {
            "choice": frame.choice,
            "says": frame.says,
            "score": frame.score,
            "size": frame.size,
            "places": part(flat(frame.places)),
            "via": [part(flat(places)) for places in frame.via],
            "fallsFrom": frame.falls_from,
            "looks": part("".join(frame.looks[patient] for patient in sorted(frame.places))),
            "shapes": part(frame.shapes),
            "key": part(_key(_words(text, facts, scene.name), scene, frame)),
        }

    told = [
        {
            "name": scene.name,
            "title": text(f"{scene.name}.title"),
            "alt": _words(text, facts, scene.name)(f"{scene.name}.alt"),
            "control": text(f"{scene.name}.control") if f"{scene.name}.control" in text else scene.control,
            "invitation": scene.invitation,
            "start": scene.start,
            "track": scene.track,
            "links": scene.links,
            "frames": [packed(scene, frame) for frame in scene.frames],
        }
        for scene in built
    ]
    story = {
        "language": text.language,
        "query": _query(text, facts),
        "side": SIDE,
        "colours": {"u": palette.GREY, "i": palette.DISEASE, "w": palette.HEALTHY, "s": palette.TREE},
        "numbered": slides.NUMBERED_SCENES,
        "words": {name: text(f"player.{name}") for name in ("back", "next", "caveat")},
        "scenes": told,
        "parts": [json.loads(each) for each in parts],
    }
    return json.dumps(story, ensure_ascii=False, separators=(",", ":"))


@cache
def styles() -> str:
    return (PLAYER / "player.css").read_text(encoding="utf-8")


def script(entry: str) -> str:
    return scripts.bundle(PLAYER / f"{entry}.js")


def _without_scripts(text: Text, facts: Facts, built: list[Scene], address: str) -> Markup:
    """The player takes its place as soon as it starts."""
    link = tag("p", text("app_address"), " ", tag("a", address, href=address)) if address else ""
    sections = []
    for scene in built:
        words = _words(text, facts, scene.name)
        key = _key(words, scene, still.last_frame(scene))
        sections.append(still.section(words, scene, key, address, _query(text, facts)))
    caveat = tag("p", text("player.caveat"))
    return tag("div", tag("p", text("no_script")), link, still.symbols(), *sections, caveat, css="still")


def standalone(text: Text, facts: Facts, address: str = "") -> str:
    """With the app's `address`, the closing questions link to their lessons."""
    text, built = _words(text, facts), scenes(text, facts)
    head = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    head += Markup('<link rel="icon" href="data:,">') + tag("title", text("title")) + tag("style", Markup(styles()))
    data = tag(
        "script", Markup(_as_json(text, facts, built).replace("<", "\\u003c")), type="application/json", id="scenes"
    )
    # The heart's credit is in every file, since one scene always shows its patients.
    sources = [text.about(None)("say.credit"), text("provenance")]
    if facts.case:
        sources = [text("term.outcome"), text("standing"), text("say.credit"), *sources]
    if facts.cohort.private:
        sources.append(text("private"))
    credit = tag("details", tag("summary", text("about")), *(tag("p", words) for words in sources))
    page = tag(
        "main",
        tag("header", tag("h1", text("app")), credit),
        _without_scripts(text, facts, built, address),
        id="story",
        data_address=address,
    )
    body = tag("body", page, data, tag("script", Markup(script("alone")), type="module"), css="story-alone")
    return "<!doctype html>" + str(tag("html", tag("head", head), body, lang=text.language))
