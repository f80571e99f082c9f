"""Every join that the manual draws."""

import re
from pathlib import Path

from tangle import tangled_files

PAGE = Path(__file__).parents[3] / "docs/reference/schema.md"
JOINS = re.findall(r"^ +(\w+) (\|[|o])--\S\S (\w+) : (\w+)$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)


def test_no_join_drops_or_doubles_a_row_and_keys_are_what_the_manual_says(home):
    for name, data in tangled_files().items():
        (home.projects / name).parent.mkdir(parents=True, exist_ok=True)
        (home.projects / name).write_bytes(data)
    home.sync()
    assert len(JOINS) == PAGE.read_text(encoding="utf-8").count("--o") + 1
    faults = []
    with home.database() as database:
        for parent, mark, child, key in JOINS:
            join = f"select count(*) from {child} join {parent} using ({key})"
            rows, keyed, joined = database.execute(f"select count(*), count({key}), ({join}) from {child}").fetchone()
            if not 0 < keyed == joined or (mark == "||" and keyed != rows):
                faults.append(f"{child} has {rows} rows, {keyed} with {key}, and {joined} that join {parent}")
    assert faults == []
    # Other machines' exports hold these too, so they must never change.
    assert home.rows("select thread_id, turn_id, call_id, tool_call_id from tool_calls where session_id = 'told'") == [
        ("tece0445337dd4db2dd66", "pfed1ca52fb85b67c8015", "c1924acb47afc74f37981", "u002caa1d0104fea3b9dc")
    ]
