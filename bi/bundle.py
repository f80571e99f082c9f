"""The ready dashboard, as a bundle that Superset imports."""

import json
import uuid
from pathlib import Path
from typing import Any
from zipfile import ZipFile

SLUG = "ccetl"
_TEXT, _WHOLE, _TIME = "VARCHAR", "BIGINT", "TIMESTAMP"
_SHARED = {"ts": _TIME, "source": _TEXT, "repository": _TEXT, "session_id": _TEXT}
COLUMNS = {
    "usage": _SHARED | {"canonical_model": _TEXT, "output_tokens": _WHOLE, "cost_usd": "DOUBLE"},
    "tool_calls": _SHARED | {"tool_name": _TEXT, "outcome": _TEXT},
}
_LABELS = {"source": "Source", "repository": "Repository", "canonical_model": "Model", "tool_name": "Tool"}
_METRICS = {
    "usage": {
        "Cost": ("sum(cost_usd)", "$,.2f"),
        "Model calls": ("count(*)", ",d"),
        "Output tokens": ("sum(output_tokens)", ",d"),
        "Calls with no price": ("count(*) - count(cost_usd)", ",d"),
    },
    "tool_calls": {"Tool calls": ("count(*)", ",d"), "Errors": ("count(*) filter (where outcome = 'error')", ",d")},
}

Chart = tuple[str, str, dict[str, Any]]  # Its title, its dataset and its settings.


def _total(metric: str, dataset: str = "usage") -> Chart:
    settings = {"viz_type": "big_number_total", "metric": metric, "y_axis_format": _METRICS[dataset][metric][1]}
    return metric, dataset, settings


def _table(title: str, column: str, dataset: str = "usage") -> Chart:
    metrics = list(_METRICS[dataset])[:2]
    settings = {"viz_type": "table", "query_mode": "aggregate", "allow_render_html": False}
    return title, dataset, settings | {"groupby": [column], "metrics": metrics}


_DAILY = {
    "viz_type": "echarts_timeseries_bar",
    "x_axis": "ts",
    "time_grain_sqla": "P1D",
    "metrics": ["Cost"],
    "groupby": ["source"],
    "stack": "Stack",
    "y_axis_format": "$,.0f",
}
# Each row has its height, in Superset's units of 8 pixels.
_ROWS = [
    (17, [_total("Cost"), _total("Model calls"), _total("Output tokens"), _total("Calls with no price")]),
    (40, [("Cost by day (UTC)", "usage", _DAILY)]),
    (27, [_table("Cost by source", "source"), _table("Cost by model", "canonical_model")]),
    (50, [_table("Cost by repository", "repository"), _table("Tools", "tool_name", "tool_calls")]),
]


def write_bundle(bundle: Path, database: Path) -> None:
    files = {
        "metadata": {"type": "Dashboard"},
        "databases/ccetl": {
            "database_name": "ccetl",
            "sqlalchemy_uri": f"duckdb:///{database.as_posix()}",
            "expose_in_sqllab": False,  # DuckDB's SQL can read any file on the server.
            "extra": {"engine_params": {"connect_args": {"read_only": True}}},
        },
        **{f"datasets/{name}": _dataset(name) for name in COLUMNS},
        **{f"charts/{chart[0]}": _chart(*chart) for _, charts in _ROWS for chart in charts},
        "dashboards/team": _dashboard(),
    }
    with ZipFile(bundle, "w") as archive:
        for name, content in files.items():
            identity = {} if name == "metadata" else {"uuid": _uuid(name)}
            archive.writestr(f"ccetl/{name}.yaml", json.dumps({"version": "1.0.0", **identity, **content}))


def _uuid(name: str) -> str:
    """The same on every run, so that an import replaces the earlier one."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"ccetl:{name}"))


def _dataset(name: str) -> dict[str, Any]:
    return {
        "table_name": name,
        "schema": "main",
        "main_dttm_col": "ts",
        "database_uuid": _uuid("databases/ccetl"),
        "columns": [
            {"column_name": column, "verbose_name": _LABELS.get(column), "type": kind, "is_dttm": kind == _TIME}
            for column, kind in COLUMNS[name].items()
        ],
        "metrics": [
            {"metric_name": metric, "expression": expression, "d3format": shown}
            for metric, (expression, shown) in _METRICS[name].items()
        ],
    }


def _chart(title: str, dataset: str, settings: dict[str, Any]) -> dict[str, Any]:
    period = {"expressionType": "SIMPLE", "clause": "WHERE", "subject": "ts", "operator": "TEMPORAL_RANGE"}
    return {
        "slice_name": title,
        "viz_type": settings["viz_type"],
        "dataset_uuid": _uuid(f"datasets/{dataset}"),
        "params": settings | {"adhoc_filters": [period | {"comparator": "No filter"}]},
    }


def _dashboard() -> dict[str, Any]:
    rows = [f"ROW-{number}" for number in range(len(_ROWS))]
    boxes = [_box("ROOT_ID", ["GRID_ID"]), _box("GRID_ID", rows)]
    for row, (height, charts) in zip(rows, _ROWS, strict=True):
        first = len(boxes)
        for number, (title, _, _) in enumerate(charts, first):
            size = {"width": 12 // len(charts), "height": height}
            boxes.append(_box(f"CHART-{number}", [], chartId=number, uuid=_uuid(f"charts/{title}"), **size))
        boxes.append(_box(row, [box["id"] for box in boxes[first:]], background="BACKGROUND_TRANSPARENT"))
    filters = [_filter("Period", "filter_time", {})] + [
        _filter(_LABELS[name], "filter_select", {"datasetUuid": _uuid("datasets/usage"), "column": {"name": name}})
        for name in ("source", "repository")
    ]
    return {
        "dashboard_title": "The team's coding agents",
        "slug": SLUG,
        "published": True,
        "position": {"DASHBOARD_VERSION_KEY": "v2"} | {box["id"]: box for box in boxes},
        "metadata": {"native_filter_configuration": filters},
    }


def _box(name: str, children: list[str], **meta: object) -> dict[str, Any]:
    return {"id": name, "type": name.replace("_", "-").partition("-")[0], "children": children, "meta": meta}


def _filter(name: str, kind: str, target: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": f"NATIVE_FILTER-{name}",
        "type": "NATIVE_FILTER",
        "name": name,
        "filterType": kind,
        "targets": [target],
        "controlValues": {"multiSelect": True},
        "defaultDataMask": {"filterState": {}},
        "cascadeParentIds": [],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": []},
    }
