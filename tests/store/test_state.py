import json

import pytest

from ccetl.store.state import State, read_state
from histories import chat

WRONG = {
    "source": [7, ["laptop"]],
    "sources": ["/logs", [7], None],
    "exports": [{"/share": 1}, [None]],
    "committed": [[], {"gen-0001": "4"}, {"gen-0001": True}, {"gen-0001": 1.5}],
    "settled": [7, {"digest": "d"}, {"digest": "d", "skipped": {"pears": 1}}],
    "catalog": ["new", {"stamp": "s", "views": [1], "problems": []}],
}


@pytest.mark.parametrize("name", WRONG)
def test_a_fact_of_the_wrong_type_is_lost_and_the_others_are_kept(tmp_path, name):
    sound = {"source": "laptop", "exports": ["/share"]}
    for value in WRONG[name]:
        (path := tmp_path / "state.json").write_text(json.dumps(sound | {name: value, "unknown": 1}))
        assert read_state(path) == State(**{key: sound[key] for key in sound if key != name})


def test_commands_work_whatever_the_state_holds(home):
    home.sync(chat())
    for state in (json.dumps({name: values[0] for name, values in WRONG.items()}), "[]", "{"):
        (home.warehouse.root / "state.json").write_text(state)
        home.run("status")
        assert home.sync().records == 0
