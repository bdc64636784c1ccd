"""Tree Rounds. Start it with `streamlit run app.py`."""

from lib.ui import updates

# First, so that the app also comes back from a push that broke it.
updates.watch()

from lib.ui import shell  # noqa: E402

shell.run()
