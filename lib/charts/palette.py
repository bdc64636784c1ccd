"""One colour a concept. Mid-tones, so that each reads on the light and the dark theme."""

DISEASE = "#D9622B"
HEALTHY = "#2F86C5"
GREY = "#7F858F"
INK = "currentColor"
MODELS = {"full_tree": GREY, "tree": "#1B9E77", "forest": "#8E6BC9", "logistic": "#A87F00", "boosting": "#1596B0"}
MODELS |= {"curves": MODELS["logistic"], "cox": MODELS["logistic"], "doctors": INK, "together": "#A0705A"}
TREE, FOREST = MODELS["tree"], MODELS["forest"]
SUSPECT = "#CC4F8E"
# A finding's high and low values, in the red and blue that papers print.
HIGH, LOW = "#E0315B", "#4A74EA"

# By outcome. The shape repeats the colour's meaning.
OUTCOME_COLOURS = (HEALTHY, DISEASE)
OUTCOME_SHAPES = ("circle", "triangle-up")
OUTCOME_GLYPHS = ("●", "▲")
