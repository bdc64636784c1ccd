"""A bounded store of results that every visitor shares. Each is computed once, however many ask at once."""

import math
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

from lib.server.weight import weight


@dataclass(eq=False)
class Job:
    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    future: Future[Any] = field(default_factory=Future)
    waiting: int = 0
    weight: int = 0
    _taken: threading.Lock = field(default_factory=threading.Lock)

    def take(self) -> bool:
        """It may be in two queues. True for the first worker to reach it."""
        return self._taken.acquire(blocking=False)

    def run(self) -> None:
        if not self.future.set_running_or_notify_cancel():
            return
        try:
            self.future.set_result(self.function(*self.arguments))
        except BaseException as error:
            self.future.set_exception(error)


class SharedResults:
    """Holds at most `size` results and `megabytes`, apart from those that are pinned.

    `ready` may have a result that was made ahead, and gives None if not. It is then pinned. A result's arguments count
    towards its weight, since its key keeps them alive, unless `shared` has them pinned.
    """

    def __init__(
        self,
        size: int,
        megabytes: float = math.inf,
        ready: Callable[[Callable[..., Any], tuple[Hashable, ...]], Any] = lambda function, arguments: None,
        shared: "SharedResults | None" = None,
    ) -> None:
        self._size, self._most_bytes, self._ready = size, megabytes * 2**20, ready
        self._lock = threading.Lock()
        # Oldest first. An OrderedDict would hash every key on each walk, and take a hundred times as long.
        self._recent: dict[Hashable, Job] = {}
        self._pinned: dict[Hashable, Job] = {}
        # The ids of the pinned results, which live for good.
        self._lasting: set[int] = set() if shared is None else shared._lasting

    @property
    def megabytes(self) -> float:
        with self._lock:
            return sum(job.weight for job in self._recent.values()) / 2**20

    def __len__(self) -> int:
        return len(self._recent)

    def claim(
        self, function: Callable[..., Any], arguments: tuple[Hashable, ...], worker: Executor | None = None
    ) -> Job:
        """Find the job or start it, on `worker` or else here. The caller must `release` it."""
        key = (function, arguments)
        with self._lock:
            job = self._pinned.get(key) or self._recent.pop(key, None)
            new = job is None or job.future.cancelled() or (job.future.done() and job.future.exception() is not None)
            if job is None or new:
                job = Job(function, arguments)
                self._pinned.pop(key, None)
            if key not in self._pinned:
                self._recent[key] = job
                if len(self._recent) > self._size:
                    del self._recent[next(iter(self._recent))]
            job.waiting += 1
        if new:
            self._start(job, worker)
        return job

    def _start(self, job: Job, worker: Executor | None) -> None:
        if (made := self._ready(job.function, job.arguments)) is not None:
            job.future.set_result(made)
            self.pin(job)
            return
        if worker:
            worker.submit(self._run, job)
        else:
            self._run(job)

    def _run(self, job: Job) -> None:
        if job.take():
            job.run()
            self._make_room(job)

    def hurry(self, job: Job, worker: Executor) -> None:
        """Queues a claimed job for a second `worker` too."""
        if not job.future.done():
            worker.submit(self._run, job)

    def _make_room(self, job: Job) -> None:
        if job.future.cancelled() or job.future.exception() or self._most_bytes == math.inf:
            return
        job.weight = weight((job.future.result(), job.arguments), self._lasting)
        with self._lock:
            excess = sum(each.weight for each in self._recent.values()) - self._most_bytes
            # One that is still running weighs nothing yet, and others may be about to ask for it.
            for key in [key for key, each in self._recent.items() if each.weight and each is not job]:
                if excess <= 0:
                    break
                excess -= self._recent.pop(key).weight

    def release(self, job: Job) -> None:
        """A job that has not started is dropped when the last visitor stops waiting for it."""
        with self._lock:
            job.waiting -= 1
            if job.waiting == 0:
                job.future.cancel()

    def pin(self, job: Job) -> None:
        """Keep it for good. For the default settings, which are few."""
        with self._lock:
            self._recent.pop((job.function, job.arguments), None)
            self._pinned[job.function, job.arguments] = job
            if job.future.done() and not job.future.cancelled() and not job.future.exception():
                self._lasting.add(id(job.future.result()))
