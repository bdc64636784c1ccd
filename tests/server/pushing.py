import shutil
import sys

from benchmarks.server import serve
from tests.support import ROOT


class Checkout:
    """A copy of the app, whose files a test may change."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("lib", "pages", "data", ".streamlit"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("app.py", "requirements.txt"):
            shutil.copy(ROOT / name, folder)

    def original(self, path):
        return (ROOT / path).read_text(encoding="utf-8")

    def write(self, path, content):
        (self.folder / path).write_text(content, encoding="utf-8")

    def append(self, path, line):
        """To the original."""
        self.write(path, self.original(path) + line)

    def serving(self, *arguments, **settings):
        settings |= {"TREE_ROUNDS_WARM_UP": "off", "TREE_ROUNDS_RESTART": "on"}
        return serve(command=[sys.executable, *arguments], cwd=self.folder, **settings)
