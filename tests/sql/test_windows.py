import json

import duckdb

from ccetl.base.sql_files import SQL


def filtered_running_windows(sql):
    found = []

    def visit(node):
        if node.get("class") == "WINDOW" and node.get("filter_expr") and node.get("orders"):
            found.append(node["function_name"])
        return node

    json.loads(duckdb.execute("select json_serialize_sql(?)", [sql]).fetchall()[0][0], object_hook=visit)
    return found


def test_no_running_window_has_a_filter_since_duckdb_takes_quadratic_time_over_one():
    assert filtered_running_windows("select sum(a) filter (where b) over w from t window w as (order by c)") == ["sum"]
    texts = {path.name: path.read_text(encoding="utf-8") for path in SQL.rglob("*.sql")}
    assert [name for name, sql in texts.items() if "filter" in sql and filtered_running_windows(sql)] == []
