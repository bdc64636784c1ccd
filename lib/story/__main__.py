"""Write the ten-minute story as one HTML file, which needs no server and no network."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from lib.cohorts import bundled, files, own
from lib.cohorts.case import HEART, Case
from lib.cohorts.own_settings import CaseError
from lib.course.lesson import compute
from lib.story import facts, package
from lib.text import LANGUAGES, Text


def _language(typed: str) -> str:
    return next((code for code in LANGUAGES if code.lower() == typed.lower().replace("_", "-")), typed)


def _case(name: str) -> Case | None:
    if name in bundled.NAMES:
        return None if name == HEART else bundled.other(name)
    folder = os.environ.get("TREE_ROUNDS_COHORTS")
    if not folder:
        raise CaseError(f"choose {', '.join(bundled.NAMES)}, or set TREE_ROUNDS_COHORTS to the folder of your own")
    own.check_name(name)
    return own.read(Path(folder).expanduser() / f"{name}.toml", LANGUAGES)


def main(arguments: list[str] | None = None, name: str = "python -m lib.story") -> int:
    parser = argparse.ArgumentParser(prog=name, description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.html", help="the file to write; one that exists is replaced")
    parser.add_argument("--lang", type=_language, choices=LANGUAGES, default="en")
    parser.add_argument("--url", default="", help="the address of your app, for the last scene's links to its lessons")
    parser.add_argument(
        "--cohort", type=str.lower, default=HEART, metavar="NAME", help="heart, icu, breast, or your own"
    )
    options = parser.parse_args(arguments)
    if options.out.suffix.lower() not in (".html", ".htm"):
        parser.error("the file's name must end in .html")
    if options.url and urlsplit(options.url).scheme not in ("http", "https"):
        parser.error("--url must start with https:// or http://")
    try:
        case = _case(options.cohort)
    except CaseError as error:
        parser.error(f"--cohort: {error}")
    page = package.standalone(Text(options.lang), facts.gather(files.read(), compute, case), options.url.rstrip("/"))
    try:
        options.out.write_text(page, encoding="utf-8")
    except OSError as error:
        print(f"Cannot write {options.out}: {error.strerror}", file=sys.stderr)
        return 1
    print(f"Wrote {options.out} ({options.out.stat().st_size / 1000:.0f} kB)")
    if case and case.is_private:
        print(Text(options.lang, "story", case)("private"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
