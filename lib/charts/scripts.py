"""Browser modules joined into one script. Neither a component's script nor a file on disk may import its neighbours."""

import re
from functools import cache
from pathlib import Path

_OWN_IMPORT = re.compile(r'^import .* from "\./(\w+\.js)";\n', re.MULTILINE)


@cache
def bundle(entry: Path) -> str:
    """An entry module, after the modules that it imports."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for needed in _OWN_IMPORT.findall(source):
            add(path.with_name(needed))
        sources[path] = _OWN_IMPORT.sub("", source)

    add(entry)
    return "".join(sources.values())
