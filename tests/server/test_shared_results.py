import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lib.server.shared_results import SharedResults


def get(store, function, *arguments):
    job = store.claim(function, arguments)
    try:
        return job.future.result()
    finally:
        store.release(job)


def test_thirty_at_once_compute_once():
    store, calls, gate = SharedResults(4), [], threading.Event()

    def work():
        calls.append(gate.wait())
        return "done"

    with ThreadPoolExecutor(4) as worker, ThreadPoolExecutor(30) as people:
        jobs = list(people.map(lambda _: store.claim(work, (), worker), range(30)))
        gate.set()
    assert ({job.future.result() for job in jobs}, len(calls)) == ({"done"}, 1)


def test_the_least_recent_goes_and_a_pinned_one_stays():
    store, calls = SharedResults(2), []
    store.pin(store.claim(calls.append, ("default",)))
    for key in ("a", "b", "a", "c", "a", "b", "default"):
        get(store, calls.append, key)
    assert (calls, len(store)) == (["default", "a", "b", "c", "b"], 2)


def test_a_queued_job_is_dropped_only_when_everyone_has_left():
    store, calls, gate = SharedResults(4), [], threading.Event()
    with ThreadPoolExecutor(1) as worker:
        worker.submit(gate.wait)
        store.release(store.claim(calls.append, ("abandoned",), worker))
        store.claim(calls.append, ("wanted",), worker)
        store.release(store.claim(calls.append, ("wanted",), worker))
        gate.set()
    assert calls == ["wanted"]
    get(store, calls.append, "abandoned")
    assert calls == ["wanted", "abandoned"]


def test_a_failure_is_not_remembered():
    store, stack = SharedResults(4), []
    with pytest.raises(IndexError):
        get(store, stack.pop)
    stack.append("fine")
    assert get(store, stack.pop) == "fine"


def test_results_are_bounded_by_size_as_well_as_by_count():
    store = SharedResults(100, megabytes=3.5)
    for fill in range(10):
        get(store, lambda fill: {"view": np.full(2**17, float(fill))[:1]}, fill)
    assert (len(store), store.megabytes) == (3, pytest.approx(3, abs=0.01))


def test_a_drawing_weighs_the_result_that_it_keeps_alive_unless_that_is_pinned():
    results = SharedResults(4)
    drawings = SharedResults(4, megabytes=10, shared=results)
    default, other = (results.claim(bytes, (2**20 + extra,)) for extra in (0, 1))
    results.pin(default)
    for job, megabytes in ((default, 0), (other, 1)):
        get(drawings, len, job.future.result())
        assert drawings.megabytes == pytest.approx(megabytes, abs=0.01)


def test_a_hurried_job_does_not_wait_for_its_place_in_the_queue_and_runs_once():
    store, calls, gate = SharedResults(4, megabytes=1), [], threading.Event()
    with ThreadPoolExecutor(1) as worker, ThreadPoolExecutor(1) as express:
        worker.submit(gate.wait, 20)
        store.claim(calls.append, ("participant",), worker)
        store.hurry(job := store.claim(calls.append, ("projector",), worker), express)
        job.future.result()
        gate.set()
    assert calls == ["projector", "participant"]
