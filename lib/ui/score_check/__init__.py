"""The screens of the page `score_check`."""
