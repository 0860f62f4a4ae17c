"""The folders of stores on disk. Each is built under another name, sealed, and renamed into the cache."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ontolex_infer import cache

_SEAL, _DRAFT = "seal", "draft-"
_NEW_SECONDS = 60  # A draft this new may not be held yet.


@contextmanager
def built_folder(key: str | None, build: Callable[[Path], None]) -> Iterator[Path]:
    """The folder cached under `key`, built if need be. With no key, or no use of the cache, it is temporary."""
    stores = cache.folder() / "stores"
    with ExitStack() as stack:
        if key and _hold(stores / key, stack) and _is_whole(stores / key):
            with suppress(OSError):
                os.utime(stores / key)
            yield stores / key
            return
        stack.close()
        folder = _draft_in(stores if key else None)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        _hold(folder, stack)
        build(folder)
        if key and folder.parent == stores:
            with suppress(OSError):  # Another run may have been first. Then this one keeps to its draft.
                (folder / _SEAL).write_text(_contents(folder))
                if not _is_whole(stores / key):
                    _remove_unless_held(stores / key)
                folder = folder.rename(stores / key)
            with suppress(OSError):
                _drop_least_used(stores)
        yield folder


def condemn(folder: Path) -> None:
    """Have the next run build this store again."""
    with suppress(OSError):
        (folder / _SEAL).unlink()


def _draft_in(stores: Path | None) -> Path:
    if stores:
        with suppress(OSError):
            stores.mkdir(mode=0o700, parents=True, exist_ok=True)
            return stores / Path(tempfile.mkdtemp(prefix=_DRAFT, dir=stores)).name
    return Path(tempfile.mkdtemp(prefix="ontolex-infer-"))


def _contents(folder: Path) -> str:
    """Enough to tell that a file was changed or lost. The store checks each block's sum as it reads."""
    states = {path.name: path.stat() for path in folder.iterdir() if path.name != _SEAL}
    return cache.key(sorted((name, state.st_size, state.st_mtime_ns) for name, state in states.items()))


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _contents(folder).encode()
    except OSError:
        return False


def _hold(folder: Path, stack: ExitStack, *, alone: bool = False) -> bool:
    """Mark a folder as in use until the stack closes or the process dies. Windows keeps open files by itself."""
    if sys.platform == "win32":
        return folder.is_dir()
    import fcntl

    try:
        handle = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, handle)
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
    except OSError:
        return False
    return True


def _remove_unless_held(folder: Path) -> None:
    with ExitStack() as stack:
        if _hold(folder, stack, alone=True):
            shutil.rmtree(folder, ignore_errors=True)


def _drop_least_used(stores: Path) -> None:
    held = 0
    for used, folder in sorted(((path.stat().st_mtime, path) for path in stores.iterdir()), reverse=True):
        if folder.name.startswith(_DRAFT):
            if time.time() - used > _NEW_SECONDS:
                _remove_unless_held(folder)
            continue
        held += sum(path.stat().st_size for path in folder.iterdir())
        if held > cache.MOST_BYTES:
            _remove_unless_held(folder)
