"""Every page but `home` imports this before anything else of ours.

A fresh server runs a deep link's page before the shell. When a room reconnects after a restart, several pages would
then import scikit-learn at once, and one could meet a half-loaded module.
"""

from lib.ui import warmup

warmup.import_models()
