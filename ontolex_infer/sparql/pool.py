"""The server's query processes: started when needed, used again, and killed when a query overruns or is given up."""

import asyncio
import os
import pickle
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from ontolex_infer.sparql import worker
from ontolex_infer.sparql.folders import condemn
from ontolex_infer.sparql.guard import Refused
from ontolex_infer.sparql.worker import DAMAGED, LENGTH_BYTES, Query, command_for, framed

MOST_AT_ONCE = 8
PATIENCE = 10  # Seconds that a request waits for the store, or for its turn.


class Pool:
    def __init__(self, folder: Future[Path]) -> None:
        self._folder = folder
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        self._turns, self._stopping = asyncio.Semaphore(MOST_AT_ONCE), False

    @property
    def ready(self) -> bool:
        return self._folder.done() and not self._folder.exception()

    async def folder(self) -> Path:
        """The store's folder, after a short wait if it is being built."""
        for _ in range(PATIENCE * 20):
            self._refuse_if_stopping()
            if self.ready:
                return self._folder.result()
            if self._folder.done():
                raise Refused(500, "The store could not be built. The server's terminal says why.")
            await asyncio.sleep(1 / 20)
        raise Refused(503, "The store is still being built, which is done once for these files. Try again shortly.")

    async def answer(self, query: Query) -> tuple[str, bytes]:
        """The media type and the whole result. Raises `Refused`."""
        folder = await self.folder()
        try:
            async with asyncio.timeout(PATIENCE):
                await self._turns.acquire()
        except TimeoutError as error:
            raise Refused(503, f"{MOST_AT_ONCE} queries are running already. Try again shortly.") from error
        try:
            self._refuse_if_stopping()
            reply = await self._ask(await self._process(folder), query)
            self._refuse_if_stopping()
        finally:
            self._turns.release()
        if not isinstance(reply, Refused):
            return reply
        if reply.status == DAMAGED:
            condemn(folder)
        raise reply

    def stop(self) -> None:
        """From any thread: end the running queries, so that the server need not wait for them."""
        self._stopping = True
        for process in list(self._busy):
            with suppress(OSError):
                os.kill(process.pid, signal.SIGTERM)

    def _refuse_if_stopping(self) -> None:
        if self._stopping:
            raise Refused(503, "The server is stopping.")

    async def close(self) -> None:
        while self._idle:
            await _kill(self._idle.pop())

    async def _process(self, folder: Path) -> Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
        return await asyncio.create_subprocess_exec(
            *command_for(worker.__name__), folder, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0
        )

    async def _ask(self, process: Process, query: Query) -> tuple[str, bytes] | Refused:
        assert process.stdin and process.stdout
        self._busy.add(process)
        try:
            async with asyncio.timeout(query.seconds):
                process.stdin.write(framed(tuple(query)))
                length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
                reply: tuple[str, bytes] | Refused = pickle.loads(await process.stdout.readexactly(length))
        except TimeoutError:
            await _kill(process)
            return Refused(504, f"The query was stopped at the limit of {query.seconds:g} seconds. Narrow it.")
        except asyncio.IncompleteReadError:
            await _kill(process)
            return Refused(413, "The query's process ended: it took too much memory, or is nested too deeply.")
        except BaseException:
            await _kill(process)
            raise
        finally:
            self._busy.remove(process)
        self._idle.append(process)
        return reply


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
