#!/bin/sh
# Runs pytest under Wine, with a Windows Python and Windows wheels. Its arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

for program in wine micromamba uv; do
    command -v $program > /dev/null || { echo "$program is not on the PATH. See docs/reference/platforms.md." >&2; exit 1; }
done

build=${WINDOWS_BUILD:-$PWD/build/windows}
version=3.11  # Later ones ask WMI for the machine's kind, which stops Wine 8.
export WINEPREFIX="$build/wine" WINEDEBUG=-all
# numpy needs Microsoft's C runtime, which comes with this Python. Wine's own lacks the complex numbers.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml='

if [ ! -e "$build/python/python.exe" ]; then
    micromamba create --yes --quiet --root-prefix "$build/mamba" --prefix "$build/python" \
        --channel conda-forge --platform win-64 "python=$version"
fi
[ -d "$WINEPREFIX" ] || wine winecfg -v win10

packages=$build/python/Lib/site-packages
uv pip install --quiet --python-platform windows --python-version $version --only-binary :all: --target "$packages" \
    --requirements pyproject.toml --extra dashboard --extra shell hatchling hypothesis pandas polars psutil pytest
mkdir -p "$build/python/Scripts"
cp "$packages/duckdb_cli/duckdb.exe" "$build/python/Scripts"  # uv wrote a Unix launcher for it.
winepath --windows "$PWD/etl" > "$packages/ccetl.pth"

# Polars does not load under Wine 8.
set -- -p no:cacheprovider --ignore tests/share/test_readers.py \
    --deselect tests/test_python.py::test_the_manuals_example_runs "$@"
# Python under Wine cannot start with a Unix file as a standard stream, so each is a pipe.
: | { status=0; wine "$build/python/python.exe" -m pytest "$@" 2>&1 || status=$?; echo $status > "$build/status"; } | cat
exit "$(cat "$build/status")"
