"""Time `serve` on a corpus and a result, with eight clients on this machine.

python benchmarks/web.py CORPUS RESULT SCRATCH
"""

import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import ontolex_infer as oi

CLIENTS, REQUESTS = 8, 150  # Each client asks again as soon as it has its answer.
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
LONGEST_BUILD = 1800


def measure(corpus_folder: Path, result_file: Path, scratch_folder: Path) -> dict[str, float]:
    """Seconds for the starts, and milliseconds at the 95th percentile for the pages.

    The cache is `scratch_folder`/cache, so the first start is cold unless that is there from an earlier run.
    """
    inputs, figures = [corpus_folder, result_file], {}
    for start in ("first", "second"):
        began = time.perf_counter()
        with _server(inputs, scratch_folder / "cache") as address:
            with closing(http.client.HTTPConnection(address)) as connection:
                _get(connection, "/")
                figures[f"{start}_start_s"] = time.perf_counter() - began
            _wait_for_store(address)
            figures[f"{start}_sparql_s"] = time.perf_counter() - began
            if start == "second":
                figures |= _pages(address, _paths(result_file))
    return figures


@contextmanager
def _server(inputs: list[Path], cache: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "ontolex_infer", "serve", *map(str, inputs), "--port=0", "--query-seconds=300"]
    environment = os.environ | {"ONTOLEX_INFER_CACHE": str(cache)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield urlsplit(process.stdout.readline().split()[-1]).netloc
        finally:
            process.terminate()


def _get(connection: http.client.HTTPConnection, path: str, allowed: tuple[int, ...] = (200,)) -> int:
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    if response.status not in allowed:
        raise RuntimeError(f"{path} gave {response.status}: {body[:200]!r}")
    return response.status


def _wait_for_store(address: str) -> None:
    end = time.monotonic() + LONGEST_BUILD
    with closing(http.client.HTTPConnection(address)) as connection:
        while _get(connection, "/sparql?" + urlencode({"query": "ASK { ?s ?p ?o }"}), (200, 503)) != 200:
            if time.monotonic() > end:
                raise TimeoutError("the store was not built")


def _paths(result_file: Path) -> dict[str, list[str]]:
    """The result's words, so that every page has paths to draw, and their first letters as they would be typed."""
    graph, chance = oi.load(result_file, cache=False), random.Random(0)
    words = [graph.word(each) for each in chance.choices(range(len(graph.words)), k=CLIENTS * REQUESTS)]
    return {
        "word": ["/word?" + urlencode({"language": word.language, "lemma": word.lemma}) for word in words],
        "search": ["/suggest?" + urlencode({"q": word.lemma[: chance.randint(1, 8)]}) for word in words],
    }


def _pages(address: str, paths: dict[str, list[str]]) -> dict[str, float]:
    figures = {f"{name}_p95_ms": _p95(address, listed) for name, listed in paths.items()}
    with closing(http.client.HTTPConnection(address)) as runaway:
        runaway.request("GET", "/sparql?" + urlencode({"query": RUNAWAY}))
        time.sleep(1)
        figures |= {f"{name}_with_runaway_p95_ms": _p95(address, listed) for name, listed in paths.items()}
        runaway.sock.settimeout(0.01)
        try:
            runaway.getresponse()
        except TimeoutError:
            return figures
    raise RuntimeError("the runaway query ended before the pages were timed")


def _p95(address: str, paths: list[str]) -> float:
    def client(number: int) -> list[float]:
        times = []
        with closing(http.client.HTTPConnection(address)) as connection:
            for path in paths[number::CLIENTS]:
                began = time.perf_counter()
                _get(connection, path)
                times.append(1000 * (time.perf_counter() - began))
        return times

    with ThreadPoolExecutor(CLIENTS) as pool:
        return statistics.quantiles([each for times in pool.map(client, range(CLIENTS)) for each in times], n=20)[-1]


if __name__ == "__main__":
    print(json.dumps(measure(*map(Path, sys.argv[1:])), indent=2))
