"""Holds a process to a share of one core as a container's quota does: it runs until a period's share is spent."""

import os
import signal
import sys
import time
from contextlib import suppress

PERIOD, LOOK = 0.1, 0.002


def hold(pid: int, share: float) -> None:
    # Linux's id for another process's CPU clock.
    clock = (~pid << 3) | 2
    allowed = time.clock_gettime(clock)
    while True:
        end = time.monotonic() + PERIOD
        # An overrun is paid back in the next period, and what is unspent is lost.
        allowed = min(allowed, time.clock_gettime(clock)) + share * PERIOD
        while (left := end - time.monotonic()) > 0 and time.clock_gettime(clock) < allowed:
            time.sleep(min(LOOK, left))
        if left > 0:
            os.kill(pid, signal.SIGSTOP)
            time.sleep(left)
            os.kill(pid, signal.SIGCONT)


if __name__ == "__main__":
    # Until the process ends.
    with suppress(OSError):
        hold(int(sys.argv[1]), float(sys.argv[2]))
