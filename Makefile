PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.ready
BROWSER_READY := .venv/.browser-ready
# Large programs that only one target needs, each in an environment of its own.
TOOLS ?= $(CURDIR)/build/tools
WEED ?= $(TOOLS)/s3/bin/weed
PORT ?= 8088
STEPS ?= 10000
SEED ?= 1
SLOW_CHECK := $(BIN)/pytest -o faulthandler_timeout=900
# Scripts and benchmarks invent their logs with the tests' builders.
SCRIPT := PYTHONPATH=tests/support:scripts $(BIN)/python
# The tests open DuckDB a thousand times, and glibc would hand its memory back to the system after each.
MALLOC := glibc.malloc
KEEP_FREED_MEMORY := $(MALLOC).tcache_count=4000:$(MALLOC).trim_threshold=268435456:$(MALLOC).mmap_threshold=33554432:$(MALLOC).top_pad=16777216
# Most installed modules are never imported, so uv compiles none, and Python keeps those that it compiles.
unexport PYTHONDONTWRITEBYTECODE

LINTS := lint-sql lint-types lint-python lint-imports

.PHONY: test quick lint $(LINTS) states browser docs demo fixture bench planted-keys flips growth bench-team bench-shipped clients-check spark bi bi-check dbt s3 cron windows mutants

# A file's tests stay in one process, so that the warehouse which they share is made once.
PYTEST := OPENBLAS_NUM_THREADS=1 GLIBC_TUNABLES=$(KEEP_FREED_MEMORY) $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

test: lint
	$(PYTEST)

# For the inner loop: the tests that failed last time, else those of the SQL and the parsers. It stops at a failure.
TESTS ?= tests/sql tests/formats
quick: $(READY)
	$(PYTEST) --exitfirst --last-failed $(TESTS)

lint: $(READY)
	$(MAKE) --no-print-directory --jobs 4 $(LINTS)

lint-sql: $(READY)
	$(BIN)/sqruff lint sql

lint-types: $(READY)
	$(BIN)/mypy

lint-python: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

lint-imports: $(READY)
	$(BIN)/lint-imports

states: $(READY)
	STEPS=$(STEPS) SEED=$(SEED) $(BIN)/pytest -s -o faulthandler_timeout=0 tests/test_state_machine.py

browser: $(BROWSER_READY)
	$(SLOW_CHECK) tests/answers/*/browser_check.py

docs: $(READY)
	$(SCRIPT) scripts/reference.py
	$(SCRIPT) scripts/picture.py

demo: $(READY)
	$(SCRIPT) scripts/demo.py

fixture: $(READY)
	$(SCRIPT) scripts/format_fixture.py

bench: $(READY)
	$(SCRIPT) benchmarks/bench.py $(LOGS) $(ARGS)

planted-keys: $(READY)
	$(SCRIPT) benchmarks/planted_keys.py $(LOGS)

flips: $(READY)
	$(SCRIPT) benchmarks/flips.py $(LOGS) $(ARGS)

growth: $(READY)
	$(SCRIPT) benchmarks/growth.py $(ARGS)

bench-team: $(READY)
	$(SCRIPT) benchmarks/team.py $(ARGS)

bench-shipped: $(READY)
	$(SCRIPT) benchmarks/shipped.py

clients-check: $(READY)
	$(BIN)/python scripts/clients_check $(ARGS)

mutants: $(READY)
	$(BIN)/python scripts/mutants.py $(ARGS)

spark: $(READY) $(TOOLS)/spark/pyspark
	PYTHONPATH="$(TOOLS)/spark:$$PYTHONPATH" $(SLOW_CHECK) tests/share/spark_check.py

bi: $(READY) $(TOOLS)/superset/bin/superset
	$(SCRIPT) bi/start.py $(TOOLS)/superset/bin/superset --port $(PORT) $(if $(EXPORTS),--exports "$(EXPORTS)")

bi-check: $(BROWSER_READY) $(TOOLS)/superset/bin/superset
	SUPERSET=$(TOOLS)/superset/bin/superset $(SLOW_CHECK) tests/share/bi_check.py

dbt: $(READY) $(TOOLS)/dbt/bin/dbt
	DBT=$(TOOLS)/dbt/bin/dbt $(SLOW_CHECK) tests/share/dbt_check.py

s3: $(READY) $(WEED)
	WEED=$(WEED) $(SLOW_CHECK) tests/share/s3_check.py

cron: $(READY)
	$(BIN)/pytest tests/jobs/cron_check.py

windows: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/windows.sh $(ARGS)

$(TOOLS)/spark/pyspark: | $(READY)
	$(BIN)/python -m pip install --quiet --target $(TOOLS)/spark pyspark

$(TOOLS)/superset/bin/superset:
	$(PYTHON) -m venv $(TOOLS)/superset
	$(TOOLS)/superset/bin/pip install --quiet --requirement bi/requirements.txt

# Later versions of dbt download a program from GitHub while they install.
$(TOOLS)/dbt/bin/dbt:
	$(PYTHON) -m venv $(TOOLS)/dbt
	$(TOOLS)/dbt/bin/pip install --quiet dbt-duckdb "dbt-core<1.12"

$(TOOLS)/s3/bin/weed:
	micromamba create --quiet --yes --prefix $(TOOLS)/s3 --channel conda-forge seaweedfs

$(BROWSER_READY): $(READY)
	$(BIN)/python -m pip install --quiet --editable ".[dev-browser]"
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --editable ".[dev]"
	touch $@
