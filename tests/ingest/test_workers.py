import os
from types import SimpleNamespace

import pytest

from ccetl.ingest.load.workers import workers_for


@pytest.mark.parametrize(
    ("free_gb", "megabytes", "jobs", "workers"),
    [
        (64, 1000, None, 16),
        (2, 1000, None, 4),
        (0, 1000, None, 1),
        (64, 40, None, 3),
        (64, 5, None, 1),
        (0, 1000, 6, 6),
    ],
)
def test_the_cores_and_the_free_memory_decide_how_many_there_are(monkeypatch, free_gb, megabytes, jobs, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(16), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free_gb << 30))
    assert workers_for(100, megabytes << 20, jobs) == workers
