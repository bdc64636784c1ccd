"""The `tree-rounds` command: the app, with Streamlit's flags passed on, or one of the commands in `main`."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    # Installed, this file is tree_rounds.lib.launch, and `lib` exists only once its folder is on the path.
    sys.path.insert(0, str(ROOT))
    arguments = sys.argv[1:]
    if arguments[:1] == ["audit"]:
        from lib.audit.__main__ import main as audit

        return audit(arguments[1:], "tree-rounds audit")
    if arguments[:1] == ["score"]:
        from lib.score_check.__main__ import main as score

        return score(arguments[1:], "tree-rounds score")
    if arguments[:1] == ["cohort"]:
        from lib.new_case.__main__ import main as cohort

        return cohort(arguments[1:], "tree-rounds cohort")
    if arguments[:1] == ["story"]:
        from lib.story.__main__ import main as story

        return story(arguments[1:], "tree-rounds story")
    if arguments[:1] == ["check"]:
        from lib.server.checkup import main as check

        return check(arguments[1:])
    if arguments == ["prepare"]:
        from lib.server import defaults, prepared

        print(prepared.write(defaults.jobs()))
        return 0
    # Streamlit would otherwise listen on every network. A flag still overrides this.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    from streamlit.web import cli

    from lib.server import updates

    updates.start()
    return cli.main(["run", str(ROOT / "app.py"), *arguments], prog_name="streamlit")


if __name__ == "__main__":
    sys.exit(main())
