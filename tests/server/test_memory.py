"""What a long-running server holds on to."""

import sys
from itertools import product

import psutil
import pytest

from lib.charts import plot
from lib.charts.plot import Axis
from lib.experiments import instability, models
from lib.server import sessions
from lib.server.weight import weight
from lib.text import LANGUAGES
from tests.support import visit


def test_a_long_visit_holds_no_more_controls_than_its_last_pages():
    def held(app):
        session = app.session_state._state._state
        controls, keys = session._new_widget_state, session._key_id_mapper
        return len(controls.widget_metadata), len(keys._key_id_mapping), len(keys._id_key_mapping)

    app, counts = None, []
    for language, page in product(LANGUAGES, ("tree", "splits")):
        app = visit(page, app, lang=language)
        counts += held(app)
    # Each page has about fourteen.
    assert 10 < min(counts) <= max(counts) < 30


def test_the_caches_that_count_their_entries_stay_under_eight_megabytes_each(cohort, split):
    axis = Axis(0, 1, "題" * 60, ".0%")
    layer = ("layer", "text", '{"color": "#123456", "align": "left", "dx": 4}', ("x", "y", "text", "step"), axis, axis)
    largest = {
        instability.ticket: (cohort, 1),
        models.five_fold: ("tree", split.train),
        plot._layer: layer,
    }
    for cache, arguments in largest.items():
        each = weight((cache(*arguments), arguments), lasting={id(cohort)})
        assert each * cache.cache_info().maxsize < 8 * 2**20, cache.__name__


@pytest.mark.skipif(sys.platform != "linux", reason="It is glibc that keeps freed memory")
def test_freed_memory_goes_back_to_the_system():
    blocks = [b"x" * size for size in [60_000] * 1000]
    # One in a hundred stays, as a cached result would, so the heap cannot simply shrink.
    blocks = blocks[99::100]
    before = psutil.Process().memory_info().rss
    sessions._give_memory_back()
    assert before - psutil.Process().memory_info().rss > 40 * 2**20
