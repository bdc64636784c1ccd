import streamlit as st

import lib.ui.models_first  # noqa: F401
from lib.ui import glossary, lesson

text = lesson.open("glossary")
glossary.view()
st.caption(text("not_advice"))
