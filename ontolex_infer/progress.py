"""How long jobs say where they are. The library never prints: the command line listens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]

log = logging.getLogger("ontolex_infer")
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Open a task. The context gives a function to call with each amount done."""
    listener = _listener.get()
    return listener(description, total) if listener else nullcontext(lambda amount: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def counted(number: int, noun: str) -> str:
    """For messages.

    >>> counted(1, "file"), counted(1200, "word")
    ('1 file', '1,200 words')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"
