import streamlit as st

from lib.ui import glossary, lesson

text = lesson.open("glossary")
glossary.view()
st.caption(text("not_advice"))
