import re
import shlex

from builders import Log
from ccetl.model.query.library import shipped_views


def test_the_skill_names_every_view_and_its_commands_run(home):
    log = Log()
    log.say("The webhook needs a retry")
    log.call("t1")
    home.store(log)
    text = home.run("skill").out
    assert text.startswith("---\nname: ccetl\ndescription: ")
    assert {name for name, view in shipped_views().items() if view.is_public} <= set(re.findall(r"\w+", text))
    assert "| `call_id` | usage | " in text
    assert f"`--warehouse {shlex.quote(str(home.warehouse.root))}`" in text
    commands = re.findall("^ccetl (.*)", re.search("```sh\n(.*?)```", text, re.DOTALL)[1], re.MULTILINE)
    assert {len(home.run(*shlex.split(command)).out.splitlines()) > 1 for command in commands} == {True}


def test_installing_replaces_only_its_own_file(home):
    path = home.root / ".claude/skills/ccetl/SKILL.md"
    for _ in range(2):
        home.run("skill", "--install")
    assert path.read_text("utf-8") == home.run("skill").out
    path.write_text("Mine")
    assert "left alone" in home.run("skill", "--install", code=1).err
    assert path.read_text() == "Mine"
