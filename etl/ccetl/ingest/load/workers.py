"""Runs tasks in batches. Files run in parallel, and the pieces of one file in order."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from ccetl.ingest.load.batch import BATCH_BYTES
from ccetl.ingest.load.reader import Loaded, Task, load_tasks

# Starting workers takes as long as loading this much.
IN_PROCESS_BYTES = 24 << 20
_WORKER_BYTES = 250 << 20
_MOST_WORKERS = 61  # Windows can wait for no more.


def workers_for(files: int, size: int, jobs: int | None = None) -> int:
    """1 stands for none. Unless `jobs` says, there is one for each core, in up to half of the free memory."""
    if jobs == 1 or files < 2 or size <= IN_PROCESS_BYTES:
        return 1
    from multiprocessing import current_process

    import psutil

    if current_process().daemon:  # A task runner's own workers may not start others.
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    fitting = min(cores, psutil.virtual_memory().available // 2 // _WORKER_BYTES, -(-size // BATCH_BYTES))
    return max(min(jobs or fitting, files, _MOST_WORKERS), 1)


def run_tasks(tasks: list[Task], scratch: Path, jobs: int | None) -> Iterator[Loaded]:
    """The caller must commit each result before it asks for the next."""
    queue = deque(_groups(tasks))
    if (workers := workers_for(len(tasks), sum(task.new_bytes for task in tasks), jobs)) > 1:
        yield from _in_workers(queue, scratch, min(workers, len(queue)))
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
