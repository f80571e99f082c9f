import pytest


@pytest.fixture
def no_views(monkeypatch):
    """For tests that look only at stored bytes."""
    monkeypatch.setattr("ccetl.jobs.upkeep.refresh_catalog", lambda warehouse: [])
    monkeypatch.setattr("ccetl.jobs.status._read_span", lambda status, warehouse: None)
