"""Runs steps side by side, each after those that it reads.

DuckDB gives a second core little to do on tables this small, and none at all while it plans a query.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

import duckdb

_AT_ONCE = 2  # Each needs memory of its own.


def run_steps(
    reads: Mapping[str, list[str]],
    connection: duckdb.DuckDBPyConnection,
    run: Callable[[duckdb.DuckDBPyConnection, str], None],
) -> Iterator[str]:
    """Yields each step when it is done. What is read and is no step here must exist already.

    Of the steps that are ready, those go first that let most tables be dropped. In the plan's order, the tables that
    wait for their readers would not fit in memory.
    """
    order = TopologicalSorter({name: [read for read in tables if read in reads] for name, tables in reads.items()})
    order.prepare()
    running: dict[Future[None], tuple[str, duckdb.DuckDBPyConnection]] = {}
    ready: list[str] = []
    readers = Counter(read for tables in reads.values() for read in tables)

    def worth(name: str) -> float:
        return sum(1 / readers[read] for read in reads[name]) - name.startswith("_")

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            while order.is_active():
                ready += order.get_ready()
                while ready and len(running) < _AT_ONCE:
                    ready.remove(name := max(ready, key=worth))
                    readers.subtract(reads[name])
                    cursor = connection.cursor()
                    running[pool.submit(run, cursor, name)] = name, cursor
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    name, cursor = running.pop(future)
                    cursor.close()
                    future.result()
                    order.done(name)
                    yield name
        finally:
            for future, (_, cursor) in running.items():
                future.cancel()
                cursor.interrupt()
