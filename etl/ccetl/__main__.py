"""The `ccetl` command."""

import sys

from ccetl.base.startup import collect_garbage_rarely, restart_if_ascii, skip_unused_imports


def main() -> None:
    restart_if_ascii()
    skip_unused_imports()
    collect_garbage_rarely()
    try:
        if sys.argv[1:2] == ["statusline"]:
            from ccetl.cli.statusline import run_if_plain

            if run_if_plain(sys.argv[2:]):
                return
        from ccetl.cli.app import run
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    run()


if __name__ == "__main__":
    main()
