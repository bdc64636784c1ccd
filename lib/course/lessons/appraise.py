from functools import partial

from lib.course.lesson import Lesson, Question

_ask = partial(Question, lesson="appraise")


LESSON = Lesson(
    name="appraise",
    part="tools",
    main_control="cohort",
    questions=(
        _ask("predict_appraise", "prediction", right=1),
        _ask("first_question", "check", right=1),
        _ask("reporting", "check", right=2),
    ),
)
