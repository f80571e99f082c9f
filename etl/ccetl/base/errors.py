"""Failures that are told to the user in words, with no traceback."""

import errno
import os
from collections.abc import Callable

Warn = Callable[[str], None]  # Takes what the user should know of, where the job can go on.

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_ADVICE = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), " The disk is full. Nothing is lost: free some space and run again."),
    errno.EFBIG: " There is no room to write. Nothing is lost: check `ulimit -f`, and the disk's largest file size.",
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), " Nothing is lost: check that it is not read-only."),
}


class CcetlError(Exception):
    """The job cannot be done. The message names the cause and what to do."""

    exit_code = 1


class UsageError(CcetlError):
    """The call itself is wrong."""

    exit_code = 2


class NotExportedError(CcetlError):
    """A view needs something that the exports do not hold."""


class DamageError(CcetlError):
    """The warehouse lacks something that it has committed."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what}. Run `ccetl rebuild` to mend it, or `ccetl verify` to see all that is damaged.")
        self.what = what


def message_of(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt | SystemExit):
        return "Interrupted. Nothing is lost."
    if isinstance(error, MemoryError):
        return "There was not enough memory. Nothing is lost."
    if isinstance(error, FileNotFoundError) and "temporary directory" in str(error):
        return f"{error.strerror}. It may be full."
    if isinstance(error, OSError) and error.errno:
        where = f": {error.filename}" if error.filename else ""
        return f"{os.strerror(error.errno)}{where}.{_ADVICE.get(error.errno, '')}"
    return str(error) if isinstance(error, CcetlError | OSError) else f"{type(error).__name__}: {error}"
