"""`make bi`: Apache Superset with a ready dashboard, on a folder of exports or else on two invented ones."""

import argparse
import os
import secrets
import subprocess
import sys
from pathlib import Path

import duckdb
from bundle import COLUMNS, SLUG, write_bundle

import ccetl
from ccetl.model.query.quoting import path_literal
from ccetl.share.team.once import once_sql

HERE = Path(__file__).resolve().parent
USER = "admin"
# An export's `repository` is only a label. Where several repositories share one, the key tells their rows apart.
_NAMES = """
    select
        repository_id,
        case
            when count(*) over (partition by min(repository)) = 1 then min(repository)
            else concat(min(repository), ' (', min(source), ' ', left(repository_id, 6), ')')
        end as repository_name
    from usage_copies
    group by repository_id
"""
_EXPRESSIONS = {"ts": "timezone('UTC', ts)", "repository": "coalesce(repository_name, repository, project)"}
# The exports of early releases lack these.
_NO_ROWS = "select null::varchar as repository, null::varchar as repository_id where false"


def write_sample_exports(folder: Path) -> Path:
    """Two people's exports, which share a third of their sessions."""
    from sample_logs import write_sample

    write_sample(folder / "logs")
    logs = sorted((folder / "logs/projects").glob("*/*.jsonl"), key=lambda path: path.name)
    for person, own in {"ada": logs[: len(logs) * 2 // 3], "bo": logs[len(logs) // 3 :]}.items():
        warehouse = ccetl.Warehouse(folder / f"warehouse-{person}")
        warehouse.sync(own + [agents for log in own if (agents := log.with_suffix("")).is_dir()], source=person)
        warehouse.export(folder / "team" / person, label=person)
    return folder / "team"


def write_database(database: Path, exports: Path) -> None:
    """It holds only views, so the dashboard follows the exports as they change."""
    database.unlink(missing_ok=True)
    with duckdb.connect(database) as connection:
        for table, columns in COLUMNS.items():
            files = path_literal(exports, f"/**/{table}/month=*/*.parquet")
            copies = f"from read_parquet({files}, union_by_name = true) union all by name {_NO_ROWS}"
            connection.execute(f"create view {table}_copies as {copies}")
            chosen = ", ".join(f"{_EXPRESSIONS.get(name, name)} as {name}" for name in columns)
            rows = f"({once_sql(table)}) left join ({_NAMES}) using (repository_id)"
            connection.execute(f"create view {table} as select {chosen} from {rows}")


def environment(state: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"SUPERSET_HOME": str(state), "SUPERSET_CONFIG_PATH": str(HERE / "superset_config.py")}


def prepare(superset: Path, state: Path, exports: Path) -> None:
    def run(*arguments: str) -> None:
        with (state / "setup.log").open("a") as log:
            if subprocess.call([superset, *arguments], env=environment(state), stdout=log, stderr=log):
                sys.exit(f"`superset {arguments[0]}` failed. See {log.name}.")

    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (state / "password").exists():
        print("Setting Superset up. This happens once, and takes a minute or two.", flush=True)
        (state / "secret_key").write_text(secrets.token_hex(32))
        password = secrets.token_hex(8)
        run("db", "upgrade")
        person = ("--firstname", "Team", "--lastname", "Lead", "--email", "admin@example.com")
        run("fab", "create-admin", "--username", USER, "--password", password, *person)
        run("init")
        (state / "password").write_text(password)
    write_database(state / "team.duckdb", exports)
    write_bundle(state / "dashboard.zip", state / "team.duckdb")
    run("import-dashboards", "--path", str(state / "dashboard.zip"), "--username", USER)


def serve(superset: Path, state: Path, port: int) -> subprocess.Popen[bytes]:
    command = [str(superset), "run", "--host", "127.0.0.1", "--port", str(port), "--with-threads"]
    with (state / "server.log").open("w") as log:
        return subprocess.Popen(command, env=environment(state), stdout=log, stderr=log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("superset", type=Path, help="The superset program, in its own environment.")
    parser.add_argument("--exports", type=Path)
    parser.add_argument("--state", type=Path, default=HERE.parent / "build/bi")
    parser.add_argument("--port", type=int, default=8088)
    asked = parser.parse_args()
    state = asked.state.resolve()
    exports = asked.exports.expanduser().resolve() if asked.exports else write_sample_exports(state / "sample")
    # Superset reads whatever files there are. This refuses an export that is not whole, and gives the totals to expect.
    if code := subprocess.call([sys.executable, "-m", "ccetl", "report", "--from", exports]):
        sys.exit(code)
    prepare(asked.superset, state, exports)
    server = serve(asked.superset, state, asked.port)
    print(f"\nOpen http://127.0.0.1:{asked.port}/superset/dashboard/{SLUG}/")
    print(f"Sign in as {USER}, with the password in {state / 'password'}. Ctrl-C stops the server.", flush=True)
    try:
        server.wait()
        sys.exit(f"Superset has stopped. See {state / 'server.log'}.")
    except KeyboardInterrupt:
        server.terminate()


if __name__ == "__main__":
    main()
