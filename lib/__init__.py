"""Tree Rounds: decision trees and random forests for clinicians."""

import sys
from importlib import import_module

# Installed, this package is first imported as `tree_rounds.lib`, only to find the launcher.
if __name__ == "lib":
    import_module("lib.moved").forward_old_paths()
    # Whichever page is opened first, this runs before any import that a push may have broken.
    # So a mended push is noticed.
    if "streamlit.runtime" in sys.modules:
        import_module("lib.server.updates").watch()
