import ast
import re
import string
from dataclasses import dataclass, field
from functools import cache

import pytest
from markdown_it import MarkdownIt

from lib.measures.scores import Estimate, Scores
from lib.text import FOLDER, LANGUAGES, SHARED, Text, entries, language_for
from tests.support import ROOT

FILES = sorted(path.stem for path in (FOLDER / "en").glob("*.toml"))
CHINESE = [language for language in LANGUAGES if language.startswith("zh")]
HAN = "\u3000-\u303f\u4e00-\u9fff\uff00-\uffef"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True, eq=False)
class Words:
    catalogue: str
    words: dict = field(default_factory=dict)


def fields(key, entry):
    """Placeholders with their formats, plurals apart. A formula's braces are its own."""
    parts = () if key.endswith("maths") else string.Formatter().parse(entry)
    return {(name, "" if "|" in style or style == "," else style) for _, name, style, _ in parts if name}


@cache
def source_nodes():
    paths = [*(ROOT / "lib").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def pattern(node):
    if isinstance(node, ast.Constant):
        return re.escape(str(node.value))
    if isinstance(node, ast.JoinedStr):
        return "".join(pattern(part) if isinstance(part, ast.Constant) else r"(\w+)" for part in node.values)
    return f"(?:{pattern(node.body)}|{pattern(node.orelse)})" if isinstance(node, ast.IfExp) else "(?!)"


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_a_translation_has_the_same_keys_and_placeholders(language, file):
    english, other = entries("en", file), entries(language, file)
    assert other.keys() == english.keys()
    assert [key for key in english if fields(key, other[key]) != fields(key, english[key])] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("catalogue", ["heart", "icu", "breast", "own"])
def test_a_case_replaces_only_sentences_that_exist_and_has_every_phrase(catalogue, language):
    case = Words(catalogue)
    for key in entries(language, f"case_{catalogue}"):
        if key.startswith("on."):
            _, page, replaced = key.split(".", 2)
            assert replaced in entries(language, page) or replaced in Text(language, "common", case), key
    for page in FILES:
        if not page.startswith("case_"):
            said = map(Text(language, page, case), entries(language, page))
            assert [words for words in said if re.search("<[a-z_]+>", words)] == []


HOSTILE = "**a** _b_ `c` ![d](http://x.org/e.png) [f](g) $h$ ~~i~~ a|b www.x.org :red[j] :smile: {k} <had> me@x.org \\"


def test_a_teachers_words_stay_text_in_a_sentence():
    text = Text("en", "tree", Words("own", {"en": {"say.had": HOSTILE, "column.age": "# 1. mean_bp > 3"}}))
    said = text("leaves.reading", leaf=Scores(1, 1, 1, 1).sensitivity)
    assert set(re.findall(r"<(\w+)", MARKDOWN.render(said))) == {"p", "strong"}
    assert MARKDOWN.render(said).count("<strong>") == 1
    assert re.findall(r"://|www\.|:red|:smile|@x|[$|]", said) == []
    assert MARKDOWN.render(text("column.age")).replace("\u2060", "") == "<p># 1. mean_bp &gt; 3</p>\n"


def test_no_language_has_a_file_of_its_own():
    assert {path.stem for path in FOLDER.glob("*/*.toml")} == set(FILES)


def test_no_key_is_unused():
    """A key is written out in the source, or fits an f-string there whose gaps are words that the source knows."""
    nodes = [node for _, node in source_nodes()]
    known = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    templates = [re.compile(pattern(node)) for node in nodes if isinstance(node, ast.JoinedStr)]
    named = known | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}

    everything = "".join(entry for file in FILES for entry in entries("en", file).values())

    def is_word(word):
        # Some names are joined from two, such as "before_gini" and "leak_gaps".
        return (
            word in named
            or word.isdigit()
            or any(
                word[: gap.start()] + "_" in known | {f"{w}_" for w in named} and is_word(word[gap.end() :])
                for gap in re.finditer("_", word)
            )
        )

    def is_used(key):
        if key == "menu":
            return True
        # A lesson's questions are looked up without their table's name.
        key = re.sub(r"^on\.\w+\.", "", key).removeprefix("questions.")
        if key.startswith("say.") and f"<{key.removeprefix('say.')}>" in everything:
            return True
        matches = (template.fullmatch(key) for template in templates)
        return key in known or any(match and all(map(is_word, match.groups())) for match in matches)

    assert [f"{file}: {key}" for file in FILES for key in entries("en", file) if not is_used(key)] == []


def test_every_branch_of_a_sentence_is_given_its_values():
    """Whichever sentence a call may choose, the call passes every value that it needs."""
    checked, lacking = 0, []
    for path, node in source_nodes():
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "text" and node.args:
            given = {keyword.arg for keyword in node.keywords}
            own = [path.stem] if path.stem in FILES else FILES
            for key, entry in (pair for file in {*SHARED, *own} for pair in entries("en", file).items()):
                # Without values or with ** there is nothing to compare; the page tests reach those.
                if given and None not in given and own != FILES and re.fullmatch(pattern(node.args[0]), key):
                    checked += 1
                    needed = {re.match(r"\w+", name)[0] for name, _ in fields(key, entry)}
                    lacking += [f"{path.name}: {key} needs {name}" for name in needed - given]
    assert lacking == []
    assert checked > 150


def traps(entry):
    filled = re.sub(r"\{[^}]*\}", "7", re.sub(r"\$\$.*?\$\$|\$.*?\$|```.*?```|`.*?`", "x", entry, flags=re.DOTALL))
    found = {
        "asterisks that will show": "*" in MARKDOWN.render(filled),
        "a tilde, which strikes text out": "~" in filled,
        "a wrapped line, which gains a space": re.search(rf"[{HAN}]\n[{HAN}]|[{HAN}]  +[{HAN}]", filled),
    }
    return [name for name, hit in found.items() if hit]


@pytest.mark.parametrize("entry", ["率**85%**的", "3~5歲與7~9歲", "第一行\n第二行", "**注意。**然後"])
def test_the_lint_sees_each_trap(entry):
    assert traps(entry)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_markdown_traps(language):
    # A chart's readout is drawn as it stands, a line at a time.
    found = {
        f"{file}: {key}": traps(entry)
        for file in FILES
        for key, entry in entries(language, file).items()
        if not key.endswith("readout")
    }
    assert {key: names for key, names in found.items() if names} == {}


@pytest.mark.parametrize("language", CHINESE)
def test_no_english_sentence_is_left(language):
    sentences = (
        f"{file}: {key}"
        for file in FILES
        for key, entry in entries(language, file).items()
        if not re.search("[\u4e00-\u9fff]", entry)
        and len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"\{.*?\}", "", entry))) > 1
    )
    assert list(sentences) == []


@pytest.mark.parametrize(
    ("locales", "language"),
    [
        ("zh-TW zh-HK zh-MO zh-Hant zh-hant-CN zh_tw", "zh-TW"),
        ("zh zh-CN zh-SG zh-Hans-HK", "zh-CN"),
        ("en-SG fr-FR ja", "en"),
    ],
)
def test_the_browsers_locale_chooses_the_language(locales, language):
    assert {language_for(locale) for locale in locales.split()} == {language}


@pytest.mark.parametrize(
    ("key", "values", "words"),
    [
        ("evidence.intercept", {"intercept": Estimate(-0.001, -0.5, 0.5)}, "is 0.00 (-0.50 to 0.50)"),
        ("people.reading", {"people": Scores(1, 9, 0, 990), "threshold": 9}, "1 tests positive, and 1 of them has"),
        (
            "people.reading",
            {"people": Scores(0, 0, 1000, 0), "threshold": 9},
            "1,000 test positive, and 0 of them have",
        ),
    ],
)
def test_numbers_agree_with_their_words_and_zero_has_no_sign(key, values, words):
    assert words in Text("en", "thresholds")(key, **values)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("low", "touches"), [(0.0003, True), (-0.0003, True), (-0.002, False), (0.002, False)])
def test_an_interval_that_ends_on_zero_says_so(language, low, touches):
    text = Text(language, "boosting")
    said = text("versus.unclear", lead=Estimate(0.018, low, 0.037))
    assert (text("touches_zero") in said, "+0.000" in said, "+0.037" in said) == (touches, False, True)
