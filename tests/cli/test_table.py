from datetime import UTC, date, datetime

import pytest

from ccetl.cli.output.layout import width_of
from ccetl.cli.output.table import print_table

CUT = "Long text is cut (…). --format json, csv or markdown has it whole.\n"


@pytest.fixture
def table(capsys, monkeypatch):
    def printed(names, *rows, width=80, units=None):
        monkeypatch.setenv("COLUMNS", str(width))
        print_table(names, rows, units or ["dollars" if name.endswith("_usd") else "number" for name in names])
        out, err = capsys.readouterr()
        return out.splitlines(), err

    return printed


@pytest.mark.parametrize(
    ("unit", "value", "cell"),
    [
        ("number", 1234567, "1,234,567"),
        (None, 1234567, "1234567"),
        (None, 0.1 + 0.2, "0.3"),
        (None, 1780400000.123456, "1780400000.123456"),
        ("dollars", 1234.567, "$1,234.57"),
        ("dollars", -2.5, "-$2.50"),
        ("dollars", 0.00123, "$0.0012"),
        ("dollars", 0.00001, "<$0.0001"),
        ("share", 0.9634, "96.3%"),
        ("share", 0.0001, "<0.1%"),
        ("number", 1 / 3, "0.3333"),
        ("number", 1.875e-5, "1.875e-05"),
        ("share", float("nan"), "nan"),
        (None, True, "true"),
        (None, datetime(2026, 6, 1, 10, 0, 1, 500, UTC), "2026-06-01 10:00:01"),
        (None, "[red]a\n\x1b[2Jb", "[red]a \\x1b[2Jb"),
        ("dollars", None, ""),
    ],
)
def test_a_value_is_written_in_its_unit(table, unit, value, cell):
    assert table(["cost_usd"], [value], units=[unit])[0][-1].strip() == cell


def test_numbers_go_right_and_wide_scripts_line_up(table):
    assert table(["title", "calls"], ["記事", 5], ["notes", 12000]) == (
        ["title   calls", "-----  ------", "記事        5", "notes  12,000"],
        "",
    )


def test_long_text_is_cut_with_a_note_and_a_path_keeps_its_end(table):
    rows = [["/home/someone/work/fruit/orchard", "記" * 40], ["/blog", "short"]]
    assert table(["project", "title"], *rows, width=40) == (
        [
            "project              title",
            "-------------------  -------------------",
            "…work/fruit/orchard  記記記記記記記記記…",
            "/blog                short",
        ],
        CUT,
    )


def test_columns_that_do_not_fit_continue_below(table):
    names = ["day", "source", "input_tokens", "cache_read_tokens", "cost_usd"]
    rows = [[date(2026, 6, 1), "laptop", 10**9, 10**12, 1.0], [date(2026, 6, 2), "laptop", 1, 2, 30.0]]
    assert table(names, *rows, width=40)[0] == [
        "day         cost_usd   input_tokens",
        "----------  --------  -------------",
        "2026-06-01     $1.00  1,000,000,000",
        "2026-06-02    $30.00              1",
        "",
        "day         cache_read_tokens",
        "----------  -----------------",
        "2026-06-01  1,000,000,000,000",
        "2026-06-02                  2",
        "",
        "In every row: source=laptop",
    ]


def test_rows_are_numbered_where_the_first_column_cannot_tell_them_apart(table):
    rows = [["a", 10**15, 10**15], ["a", 1, 2], ["b", 3, 4]]
    lines, _ = table(["kind", "x", "y"], *rows, width=40)
    assert [line.split() for line in lines if line.startswith(("#", " #", " 3"))] == [
        ["#", "kind", "x"],
        ["3", "b", "3"],
        ["#", "y"],
        ["3", "4"],
    ]


def test_one_wide_row_is_printed_downwards_and_whole(table):
    assert table(["calls", "report"], [1000, "pear " * 8 + "\nplum"], width=40) == (
        ["calls   1,000", "report  pear pear pear pear pear pear", "        pear pear", "        plum"],
        "",
    )


def test_a_late_wide_number_is_whole_and_in_line(table):
    lines, _ = table(["n", "text"], *([number, "x" * 90] for number in [*range(2500), 10**18]))
    assert lines[-1].startswith("1,000,000,000,000,000,000  x")
    assert (len(lines), {width_of(line) for line in lines[1:]}) == (2503, {80})


def test_no_rows_is_said_aside(table):
    assert table(["calls"]) == ([], "No rows.\n")


def test_only_the_main_columns_are_shown_and_the_least_important_give_way(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    names, rows = ["id", "day", "tokens", "calls", "cost_usd"], [[1, date(2026, 6, 1), 10**15, 7, 2.5]]
    print_table(names, rows, [None, None, "number", "number", "dollars"], main=["day", "cost_usd", "calls", "tokens"])
    assert capsys.readouterr() == (
        "day         calls  cost_usd\n----------  -----  --------\n2026-06-01      7     $2.50\n"
        "\nTo see 2 more columns, add --columns all.\n",
        "",
    )
