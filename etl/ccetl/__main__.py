"""The `ccetl` command."""

from ccetl.startup import skip_unused_imports


def main() -> None:
    skip_unused_imports()
    # Worker processes import this module again, and have no use for the command line.
    from ccetl.cli.app import run

    run()


if __name__ == "__main__":
    main()
