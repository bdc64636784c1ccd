import gc
import os
from functools import lru_cache
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from lib.charts.plot import Plot
from lib.cohorts import files, patients, splitting, support
from lib.experiments import boosting, models, prognosis
from lib.server.shared_results import SharedResults
from lib.ui import cached
from tests.charts.reading import outside, unseen
from tests.support import FEWER_ROUNDS, SMALLER

pytest_plugins = ["tests.independent"]
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
# The shared results are many long-lived objects, which the collector would otherwise walk again and again.
gc.set_threshold(50_000)
# The workers already fill the cores, and idle OpenMP and BLAS threads spin. Servers and kernels inherit this.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
threadpool_limits(1)

# Folders whose tests share a server or fitted forests run on one worker, but for files that bring their own.
TOGETHER = {"browser": "browser"} | dict.fromkeys(
    ("pages", "charts", "experiments", "course", "story", "workshop"), "fits"
)
ALONE = (
    "test_actions",
    "test_other_browsers",
    "test_nothing_lost",
    "test_workshop",
    "test_verdicts",
    "test_paper_verdicts",
    "test_other_cases",
)
# These start first, so that no worker is left with a long group at the end.
LONGEST = (
    "browser",
    "fits",
    "test_verdicts",
    "test_other_cases",
    "test_takehome",
    "test_actions",
    "test_other_browsers",
    "test_push",
    "test_nothing_lost",
    "test_workshop",
    "test_install",
    "test_prepared",
)


def group_of(item):
    return item.path.stem if item.path.stem in ALONE else TOGETHER.get(item.path.parent.name, item.path.stem)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if item.get_closest_marker("long") and not os.environ.get("FULL_CHECKS"):
            item.add_marker(pytest.mark.skip(reason="It takes long. FULL_CHECKS=1, or .ci/run, runs it."))
    items.sort(key=lambda item: [*LONGEST, group_of(item)].index(group_of(item)))


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TREE_ROUNDS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TREE_ROUNDS_DATA", "bundled")
    monkeypatch.setenv("TREE_ROUNDS_WARM_UP", "off")
    monkeypatch.setenv("TREE_ROUNDS_ROOMS", str(tmp_path / "rooms.sqlite3"))


@pytest.fixture(autouse=True)
def no_component_search(monkeypatch):
    """Each new AppTest would read every installed package's metadata, looking for components that we do not use."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(scope="session", autouse=True)
def no_label_check():
    """scikit-learn would spend half of each small tree's fit checking that 0 and 1 are class labels."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sklearn.tree._classes.check_classification_targets", lambda y: None)
        yield


@pytest.fixture(autouse=True)
def every_mark_can_be_seen(monkeypatch):
    """Holds for every figure that any test draws, at every seed and setting."""
    finish = Plot.figure

    def checked(*arguments, **options):
        figure = finish(*arguments, **options)
        assert outside(figure) + unseen(figure) == [], figure.alt
        return figure

    monkeypatch.setattr(Plot, "figure", checked)


@pytest.fixture(scope="session")
def tables():
    return files.read()


@pytest.fixture(scope="session")
def cohort(tables):
    return patients.cleveland(tables)


@pytest.fixture(scope="session")
def split(cohort):
    return splitting.split(cohort)


@pytest.fixture(scope="session")
def study():
    return files.bundled_support()


@pytest.fixture(scope="session")
def seriously_ill(study):
    return support.cohort(study)


@pytest.fixture(scope="session")
def first_week(study):
    return support.cohort(study, support.ONE_WEEK)


@pytest.fixture(scope="session")
def breast_cancer():
    return files.bundled_breast()


@pytest.fixture
def small_study(monkeypatch, study, small_forests):
    """A quarter of SUPPORT, and shorter searches, which also bring out the rarer verdicts."""
    quarter = support.Support("a quarter", study.table[::4].reset_index(drop=True))
    monkeypatch.setattr(files, "bundled_support", lambda: quarter)
    monkeypatch.setattr("lib.experiments.paper.PATIENTS", 600)
    monkeypatch.setattr("lib.experiments.paper.TRIES", 2)
    monkeypatch.setattr("lib.experiments.paper._ROUNDS", 10)
    monkeypatch.setattr("lib.experiments.explanations.DRAWS", range(1, 3))
    # The last stop takes most of the time.
    monkeypatch.setattr(boosting, "STEPS", boosting.STEPS[:-1])
    monkeypatch.setattr("lib.charts.boosting.STEPS", boosting.STEPS)


@pytest.fixture(scope="session")
def small_results():
    return SharedResults(size=2048), lru_cache(maxsize=512)(models.five_fold.__wrapped__)


@pytest.fixture
def small_forests(monkeypatch, small_results):
    """For tests over many seeds, which need a result of each shape and not the app's own. See `SMALLER`."""
    results, five_fold = small_results
    monkeypatch.setattr(models.fit_forest, "__defaults__", (SMALLER[models.TREES], "sqrt"))
    monkeypatch.setattr(models, "FEWER_TREES", SMALLER[models.FEWER_TREES])
    monkeypatch.setattr(boosting, "FOREST_TREES", SMALLER[boosting.FOREST_TREES])
    monkeypatch.setattr(prognosis, "ROUNDS", FEWER_ROUNDS[prognosis.ROUNDS])
    monkeypatch.setattr(cached, "RESULTS", results)
    for module in ("forest", "thresholds", "validation"):
        monkeypatch.setattr(f"lib.experiments.{module}.five_fold", five_fold)


@pytest.fixture
def quick_models(monkeypatch):
    """For the audit, which reads these sizes at each call."""
    monkeypatch.setattr(models, "TREES", 25)
    monkeypatch.setattr(models, "FEWER_TREES", 15)
    monkeypatch.setattr("lib.audit.fitting.ROUNDS", 10)


@pytest.fixture(scope="session")
def uci_files():
    folder = Path(__file__).parents[2] / "shared" / "data" / "uci"
    if not folder.is_dir():
        pytest.skip("UCI's own files are not in ../shared/data/uci")
    return folder
