"""Lets Python run during a long call, so that it can show progress and see Ctrl-C."""
import operator
import threading
from dataclasses import dataclass
from typing import Any, Callable, Generator

from . import _native


@dataclass(frozen=True)
class Progress:
    node: str
    number: int  # from 1, among the nodes that take time
    total: int
    fraction: float  # of that node's work


class Follower(threading.local):
    """ctypes drops what a callback raises, and Ctrl-C is raised as a function starts, before any `try`.
    So the callback resumes a generator, which is within its `try` all along. Each thread has its own."""

    # No Python code runs on the way to it.
    __call__ = property(operator.attrgetter("_resume"))

    def __init__(self, report: Callable[[Progress], object] | None) -> None:
        self.raised: list[BaseException] = []
        steps = self._follow(report, self.raised)
        next(steps)
        self._resume = steps.send

    @staticmethod
    def _follow(report: Callable[[Progress], object] | None, raised: list[BaseException]) -> Generator[int, Any, None]:
        while True:
            try:
                while True:
                    state = (yield len(raised)).contents
                    if report:
                        report(Progress(_native.decoded(state.node), state.number, state.total, state.fraction))
            except GeneratorExit:
                return
            except BaseException as exception:
                raised.append(exception)
