from functools import partial

import streamlit as st

from lib.server import address
from lib.story import facts, package
from lib.ui import cached, lesson, story

text = lesson.open("story")
results = facts.gather(cached.tables(), cached.slow)

story.play(results)
with st.container(key="story_file"):
    lesson.download(
        text("download"),
        f"tree-rounds-{text.language}.html",
        partial(package.standalone, text, results, address.base()),
    )
