"""A progress bar, shown only on a terminal and only once there is something to wait for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Progress = Callable[[int, int], None]  # It gets how much is done, and how much there is in all.
_WORTH_SHOWING_BYTES, _WORTH_SHOWING_STEPS = 4 << 20, 20


@contextmanager
def progress_bar(label: str, *, counts_bytes: bool = True) -> Iterator[Progress]:
    with ExitStack() as stack:
        move: Progress | None = None

        def on_progress(done: int, total: int) -> None:
            nonlocal move
            if total >= (_WORTH_SHOWING_BYTES if counts_bytes else _WORTH_SHOWING_STEPS) and sys.stderr.isatty():
                move = move or _start(stack, label, counts_bytes=counts_bytes)
                move(done, total)

        yield on_progress


def _start(stack: ExitStack, label: str, *, counts_bytes: bool) -> Progress:
    from rich import progress
    from rich.console import Console

    amount = progress.DownloadColumn() if counts_bytes else progress.MofNCompleteColumn()
    bar = progress.Progress(
        *progress.Progress.get_default_columns(), amount, console=Console(stderr=True), transient=True
    )
    task = stack.enter_context(bar).add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)
