"""Starts a worker as a copy of this process, so that LibCST and the rules are imported once, not once a worker."""

import contextlib
import gc
import os
import signal
import sys


def is_possible() -> bool:
    """Whether this process has no other thread, whose lock a copy could inherit. Only Linux tells."""
    return sys.platform == "linux" and os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1  # noqa: PTH112, PTH208


class Fork:
    """The part of `subprocess.Popen` that a worker's parent uses."""

    def __init__(self, import_path: list[str]) -> None:
        own_path, sys.path = sys.path, import_path
        gc.disable()
        try:
            from tf_lint.engine.linting import dispatch
            from tf_lint.engine.running import worker

            dispatch.import_checks("recommended")
            (child_in, to_child), (from_child, child_out) = os.pipe(), os.pipe()
            gc.freeze()
            self._pid = os.fork()
            if self._pid == 0:
                try:
                    _detach(child_in, child_out)
                    worker.main()
                finally:
                    os._exit(1)
        finally:
            sys.path = own_path
            gc.enable()
        os.close(child_in)
        os.close(child_out)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        self._status: int | None = None

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        return self._reap(0)

    def kill(self) -> None:
        if self._status is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def _reap(self, options: int) -> int | None:
        if self._status is None:
            pid, status = os.waitpid(self._pid, options)
            self._status = status if pid else None
        return self._status


def _detach(incoming: int, outgoing: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.setsid()
    os.dup2(incoming, 0)
    os.dup2(outgoing, 1)
    # An earlier worker learns of the parent's death only when every copy of its pipe is closed.
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # noqa: PTH208
