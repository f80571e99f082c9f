"""Takes a folder or a bucket through whole states, whose parts are a few bytes each."""

from datetime import date

import pytest

from ccetl.base.errors import CcetlError
from ccetl.share.export.publishing import Draft, Publisher
from ccetl.share.export.record import DICTIONARY, RECORD, Manifest, Record
from ccetl.share.export.settings import Settings
from ccetl.share.team.fetching import Fetcher
from ccetl.share.team.finding import find_exports

PART = "ccetl-0123456789abcdef.parquet"
OLD = {
    "usage/month=2026-04": "gone",
    "usage/month=2026-05": "kept",
    "usage/month=2026-06": "old",
    "mine/month=undated": "x",
}
NEW = {"usage/month=2026-05": "kept", "usage/month=2026-06": "new", "turns/month=2026-07": "added"}


def publish(place, state):
    with place.workspace(print) as drafts:
        publisher, parts = Publisher(place), []
        for number, (folder, content) in enumerate(state.items()):
            (drafts / str(number)).write_text(content)
            parts.append(publisher.stage(f"{folder}/{PART}", Draft(drafts / str(number), digest=content)))
        manifest = Manifest(date(2026, 7, 1), "prices", ["ada"], {part.table: [] for part in parts}, parts)
        views = ["mine"] if "mine" in manifest.columns else []
        publisher.commit(Record("origin", PART, Settings(views=views), manifest), {DICTIONARY: "words"})
    return publisher


def state_of(place, scratch):
    (export,) = find_exports(place, print)
    fetcher = Fetcher(place, scratch, keeps_copies=True)
    parts = export.record.manifest.parts
    return {part.path.removesuffix(f"/{PART}"): fetcher.fetch(export, part).read_text() for part in parts}


def fail_at_every_write(new_place, scratch):
    """After each failure a reader sees one of the two states, and the next writer leaves exactly the new one."""
    seen = []
    while True:
        place, writes = new_place(len(seen)), []
        publish(place, OLD)

        def failing(write, writes=writes):
            def counted(*arguments):
                writes.append(arguments)
                if len(writes) > len(seen):
                    raise CcetlError("The line is down.")
                write(*arguments)

            return counted

        with pytest.MonkeyPatch.context() as patch:
            for name in ("put", "write", "move", "delete"):
                patch.setattr(type(place), name, failing(getattr(type(place), name)))
            try:
                publish(place, NEW)
                break
            except CcetlError:
                pass
        seen.append(state_of(place, scratch))
        publish(place, NEW)
        files = {name for name in place.sizes() if not name.endswith("/") and not name.endswith(".lock")}
        assert files == {RECORD, DICTIONARY, *(f"{folder}/{PART}" for folder in NEW)}
        assert {folder: place.read(f"{folder}/{PART}").decode() for folder in NEW} == NEW
    assert seen == [OLD] * 3 + [NEW] * (len(seen) - 3)
    assert len(seen) >= 8
