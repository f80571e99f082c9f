"""Runs tasks in batches. Files run in parallel, and the pieces of one file in order."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from ccetl.ingest.load.batch import BATCH_BYTES
from ccetl.ingest.load.reader import Loaded, Task, load_tasks

# Starting workers takes as long as loading this much.
IN_PROCESS_BYTES = 24 << 20
# Each needs about 250 MB, so the default stops short of a large machine's cores.
DEFAULT_JOBS = min(os.cpu_count() or 1, 4)


def uses_workers(tasks: list[Task], jobs: int) -> bool:
    return are_workers_worth_it(len(tasks), sum(task.new_bytes for task in tasks), jobs)


def are_workers_worth_it(files: int, size: int, jobs: int) -> bool:
    if jobs == 1 or files < 2 or size <= IN_PROCESS_BYTES:
        return False
    from multiprocessing import current_process

    return not current_process().daemon  # A task runner's own workers may not start others.


def run_tasks(tasks: list[Task], scratch: Path, jobs: int) -> Iterator[Loaded]:
    """The caller must commit each result before it asks for the next."""
    queue = deque(_groups(tasks))
    if uses_workers(tasks, jobs):
        yield from _in_workers(queue, scratch, min(jobs, len(queue)))
    while queue:
        loaded = load_tasks(queue.popleft(), scratch)
        yield loaded
        queue.extendleft([task] for task in loaded.unfinished)


def _groups(tasks: list[Task]) -> Iterator[list[Task]]:
    """Large files come first, since their pieces cannot be shared out. The others stay beside their neighbours."""
    yield from ([task] for task in tasks if task.new_bytes >= BATCH_BYTES)
    group: list[Task] = []
    size = 0
    for task in tasks:
        if task.new_bytes < BATCH_BYTES:
            group.append(task)
            size += task.new_bytes
            if size >= BATCH_BYTES:
                yield group
                group, size = [], 0
    if group:
        yield group


def _in_workers(queue: deque[list[Task]], scratch: Path, jobs: int) -> Iterator[Loaded]:
    from concurrent.futures import FIRST_COMPLETED, Future, wait

    from ccetl.ingest.load.pool import worker_pool

    running: set[Future[Loaded]] = set()
    with worker_pool(jobs) as pool:
        while queue or running:
            while queue and len(running) <= jobs:
                running.add(pool.submit(load_tasks, queue.popleft(), scratch))
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                loaded = future.result()
                yield loaded
                queue.extendleft([task] for task in loaded.unfinished)
