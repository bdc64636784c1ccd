"""The process: its settings, caches, results made ahead, sessions and restarts."""
