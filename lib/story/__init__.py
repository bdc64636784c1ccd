"""The ten-minute story: its scenes, worked out in Python, and the player that moves their marks."""
