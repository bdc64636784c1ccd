"""Tree Rounds: decision trees and random forests for clinicians."""

import sys
from importlib import import_module

# Whichever page is opened first, this runs before any import that a push may have broken. So a mended push is noticed.
if __name__ == "lib" and "streamlit.runtime" in sys.modules:
    import_module("lib.ui.updates").watch()
