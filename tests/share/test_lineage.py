import lineage
from ccetl.share.team.lineage import LINEAGE, lineage_of


def test_the_list_of_what_each_view_reads_is_current():
    is_current = LINEAGE.read_text(encoding="utf-8") == lineage.text()
    assert is_current, "sql/share/lineage.json is stale. Run `make docs`."


def test_a_view_reads_what_its_rows_and_its_chosen_columns_rest_on():
    first_calls = lineage_of("first_calls")

    assert ("usage", "call_number") in first_calls.read_for([])
    assert first_calls.read_for(["title"]) - first_calls.read_for([]) == {("threads", "title")}
    assert ("tool_calls", "target") in lineage_of("bash_programs").read_for([])
