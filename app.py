"""Tree Rounds. Start it with `streamlit run app.py`."""

from lib.ui import shell

shell.run()
