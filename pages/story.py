from functools import partial

import streamlit as st

from lib.server import address
from lib.story import facts, package
from lib.ui import cached, lesson, state, story

text = lesson.open("story")
case = state.visit().case
results = facts.gather(cached.tables(), cached.slow, case)

story.play(results)
if case and case.is_private:
    st.caption(text("private"))
else:
    with st.container(key="story_file"):
        name = "-".join(["tree-rounds", *([case.name] if case else []), text.language])
        lesson.download(text("download"), f"{name}.html", partial(package.standalone, text, results, address.base()))
