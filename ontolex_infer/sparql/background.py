"""Building the store while the pages are already being served. Run as a module, this is the building process."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from ontolex_infer import progress
from ontolex_infer.errors import Error
from ontolex_infer.sparql.store import Contents, build, store_folder
from ontolex_infer.sparql.worker import command_for, step_back


class BackgroundStore:
    """`folder` comes to hold the store's folder, or the error. Leaving the context stops any work and clears up."""

    def __init__(self, contents: Contents) -> None:
        self.folder: Future[Path] = Future()
        self._contents = contents
        self._held, self._thread = ExitStack(), threading.Thread(target=self._prepare, daemon=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._starting, self._stopped = threading.Lock(), False

    def __enter__(self) -> Self:
        self.folder.set_running_or_notify_cancel()  # So that a request which stops waiting cannot cancel it.
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        with self._starting:
            self._stopped = True
            if self._process:
                self._process.kill()
        self._thread.join()
        self._held.close()

    def _prepare(self) -> None:
        builder = self._build_apart if self._contents.large or self._contents.sources.endpoints else build
        try:
            self.folder.set_result(self._held.enter_context(store_folder(self._contents, builder)))
        except Exception as error:
            self.folder.set_exception(error)
            if not self._stopped:
                progress.log.warning("there will be no SPARQL: %s", error)

    def _build_apart(self, folder: Path, contents: Contents) -> None:
        """In a process of its own, the work can be stopped at once, and gives all its memory back."""
        with self._starting:
            if self._stopped:
                raise Error("the server has stopped.")
            process = self._process = subprocess.Popen(
                command_for(__name__), stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
            )
        progress.log.info("Building the store for SPARQL. The dictionary can be read meanwhile.")
        problem = ""
        with suppress(BrokenPipeError), process:
            assert process.stdin and process.stdout
            pickle.dump((folder, contents), process.stdin)
            process.stdin.flush()
            problem = process.stdout.read().decode(errors="replace")
            process.wait()
        if process.wait():
            raise Error(problem or "the process that builds the store was killed, perhaps for lack of memory.")
        progress.log.info("The store is ready.")


def _main() -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    step_back()
    job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        build(*job)
    except Error as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)


if __name__ == "__main__":
    _main()
