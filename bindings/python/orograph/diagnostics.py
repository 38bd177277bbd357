"""What the library has to say, as data."""
from dataclasses import dataclass
from typing import Any, Iterable

from . import _native


@dataclass(frozen=True)
class Diagnostic:
    severity: str  # "error", "warning" or "note"
    message: str
    file: str | None
    line: int | None
    column: int | None
    title: str | None  # the element in words
    node: str | None
    attribute: str | None
    uses: tuple[tuple[str, int], ...]  # the file and line of each <use> that led there, the innermost first

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.attribute and self.column) if part)
        return ": ".join(part for part in (place, self.severity, self.title, self.message) if part)


class Error(Exception):
    """A graph is invalid, or computing it has failed. It can be changed and used again."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(each) for each in self.diagnostics if each.severity == "error")


class Stopped(Error):
    """Graph.stop() ended the call."""


def _optional(raw: bytes | None) -> str | None:
    return None if raw is None else _native.decoded(raw)


def copy_diagnostics(pointers: Any) -> list[Diagnostic]:
    return [Diagnostic(("error", "warning", "note")[told.severity], _native.decoded(told.message), _optional(told.place.file),
                       told.place.line or None, told.place.column or None,
                       _optional(told.title), _optional(told.node), _optional(told.attribute),
                       tuple((_native.decoded(use.file), use.line) for use in told.uses[:told.use_count]))
            for told in _native.listed(pointers)]
