"""Someone else's score, checked on a table of its results and the outcomes. No model is fitted to the patients."""
