"""What each of ccetl's own processes does first."""

import sys


def skip_unused_imports() -> None:
    """Hide numpy and pandas, which pyarrow loads wherever they are installed: half a second for nothing."""
    for name in ("numpy", "pandas"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
