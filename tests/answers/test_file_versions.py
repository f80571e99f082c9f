"""`file_versions` and `restore --file`."""

from builders import Log, tool_block
from rollouts import Rollout
from shortcuts import built_once


def edit(log, name, path, before, old, new, **details):
    log.wait(minutes=10)
    log.call(name, "Edit", file_path=path, old_string=old, new_string=new)
    facts = {"filePath": path, "originalFile": before, "oldString": old, "newString": new, "structuredPatch": []}
    log.answer(name, toolUseResult=facts | details)


def read(log, name, path, content, total_lines):
    log.call(name, "Read", file_path=path)
    lines = {"startLine": 1, "numLines": content.count("\n") + 1, "totalLines": total_lines}
    log.answer(name, toolUseResult={"type": "text", "file": {"filePath": path, "content": content} | lines})


@built_once
def edited(home):
    log = Log()
    log.say("Go")
    edit(log, "e1", "/shop/cart.py", "a = 0\nb = 0\ngone\n", "= 0", "= 1", replaceAll=True)
    read(log, "r1", "/shop/cart.py", "a = 1\nb = 1\ngone\n", 4)
    edit(log, "e2", "/shop/cart.py", "a = 1\nb = 1\ngone\n", "gone", "")
    edit(log, "e3", "/shop/cart.py", "a = 1\nb = 2\n", "b", "é")  # Something else had changed it.
    read(log, "r2", "/shop/big.py", "top\n", 2)
    edit(log, "e4", "/shop/big.py", None, "top", "bottom")
    read(log, "r3", "/shop/part.py", "top", 900)
    edit(log, "e5", "/shop/latin.py", "caf\ufffd = 1", "1", "2")
    edit(log, "e6", "C:\\Blog\\cart.py", "x\r\n", "x", "y")
    agent = log.subagent("a1")
    agent.call("w1", "Write", file_path="/shop/..", content="Up")
    agent.answer("w1")
    agent.call("w2", "Write", file_path="/shop/new.py", content="New\n")
    agent.answer("w2")
    agent.call("w3", "Write", file_path="/shop/new.py", content="Refused\n")
    agent.answer("w3", "File has not been read yet.", is_error=True)
    rollout = Rollout()
    rollout.ask("Go")
    rollout.item("custom_tool_call", call_id="p1", name="apply_patch", input="*** Add File: a.txt\n+alpha\n+\n*** End")
    rollout.output("p1", "Success")
    rollout.item("custom_tool_call", call_id="p2", name="apply_patch", input="*** Delete File: b.txt\n")
    rollout.event("patch_apply_end", call_id="p2", changes={"/work/b.txt": {"type": "delete", "content": "beta"}})
    rollout.output("p2", "Success")
    rollout.write(home.projects)
    home.store(log, agent, log.resumed_as("s2"))


def restored(home, folder, *flags):
    printed = home.run("restore", folder, "--file", *flags)
    (path,) = folder.iterdir()
    return path.read_bytes().decode(), printed.out


def test_each_state_is_listed_once(edited):
    states = "select path, string_agg(state || case when is_whole then '' else '?' end, ' ' order by version_number)"
    assert dict(edited.rows(f"{states} from file_versions group by path")) == {
        "/shop/cart.py": "before after after before after",
        "/shop/big.py": "read after?",
        "/shop/latin.py": "after?",
        "C:\\Blog\\cart.py": "before after",
        "/shop/..": "after",
        "/shop/new.py": "after",
        "/work/orchard/a.txt": "after",
        "/work/b.txt": "before",
    }


def test_a_file_comes_back_as_it_was_then(edited, tmp_path):
    wanted = {
        ("shop/cart.py",): "a = 1\né = 2\n",
        ("/shop/cart.py", "--at", "2026-06-01T10:15"): "a = 1\nb = 1\ngone\n",
        ("/shop/cart.py", "--at", "2026-05-31"): "a = 0\nb = 0\ngone\n",
        ("c:/blog/cart.py",): "y\r\n",
        ("new.py",): "New\n",
        ("./a.txt",): "alpha\n\n",
        ("b.txt",): "beta",
    }
    assert {flags: restored(edited, tmp_path / f"to{n}", *flags)[0] for n, flags in enumerate(wanted)} == wanted
    text, said = restored(edited, tmp_path / "between", "/shop/cart.py", "--at", "2026-06-01T10:25")
    assert (text, "logged at 2026-06-01 10:20:07" in said) == ("a = 1\nb = 1\n", True)
    hint = said.partition("found it changed: ")[2].split()[:2]
    assert restored(edited, tmp_path / "hinted", "/shop/cart.py", *hint)[0] == "a = 1\nb = 2\n"


def test_nothing_is_guessed_overwritten_or_written_elsewhere(edited, tmp_path):
    def refused(*flags, code=1):
        return edited.run("restore", tmp_path / "to", "--file", *flags, code=code).err

    assert "/shop/cart.py\n  C:\\Blog\\cart.py" in refused("cart.py", code=2)
    assert "show no file" in refused("part.py")
    assert "show no file" in refused("art.py")
    assert "no state of /shop/new.py by then" in refused("new.py", "--at", "2026-05-01")
    assert "cannot be named" in refused("/shop/..", code=2)
    hint = refused("big.py").partition("nothing was written. ")[2].split()[:2]
    assert not (tmp_path / "to").exists()
    assert restored(edited, tmp_path / "to", "big.py", *hint)[0] == "top\n"
    (tmp_path / "to/new.py").write_text("Mine")
    assert "exists and differs" in refused("new.py")
    assert (tmp_path / "to/new.py").read_text() == "Mine"


def test_of_two_paths_in_a_patch_that_end_alike_the_right_one_is_written(home):
    rollout = Rollout(cwd="/work/shop")
    rollout.ask("Go")
    patch = "*** Add File: README.md\n+Outer\n*** Add File: shop/README.md\n+Inner\n*** End"
    rollout.item("custom_tool_call", call_id="p1", name="apply_patch", input=patch)
    rollout.output("p1", "Success")
    rollout.write(home.projects)
    home.store()
    assert restored(home, home.root / "outer", "/work/shop/README.md")[0] == "Outer\n"
    assert restored(home, home.root / "inner", "/work/shop/shop/README.md")[0] == "Inner\n"


def test_the_newest_state_is_loaded_first(home, monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC", raising=False)
    log = Log()
    edit(log, "e1", "/shop/cart.py", "0", "0", "1")
    home.sync(log)
    edit(log, "e2", "/shop/cart.py", "1", "1", "2")
    home.write(log)
    assert restored(home, home.root / "stored", "cart.py", "--no-sync")[0] == "1"
    assert restored(home, home.root / "newest", "cart.py")[0] == "2"


def test_the_last_state_is_found_whatever_the_clock_and_the_spelling(home):
    log, rollout = Log(), Rollout(cwd="/work/shop")
    later_spellings = {"/a/back.txt": "/a/back.txt", "/a/dots.txt": "/a/b/../dots.txt", "/work/orchard/c.txt": "c.txt"}
    later_spellings |= {"C:\\Shop\\d.txt": "c:/shop/d.txt", "\\\\nas\\share\\e.txt": "\\\\nas\\share\\e.txt"}
    for number, (path, spelling) in enumerate(later_spellings.items()):
        edit(log, f"a{number}", path, "first", "first", "old")
        log.wait(minutes=-15 if "back" in path else 0)
        edit(log, f"b{number}", spelling, "old", "old", "new")
    agent = log.subagent("a1")
    writes = [tool_block(text, "Write", file_path="/a/twice.txt", content=text) for text in ("old", "new")]
    agent.respond("m-twice", *writes)
    agent.answer("old")
    agent.answer("new")
    rollout.ask("Go")
    for number, command in enumerate(
        (["apply_patch", "*** Add File: f.txt\n+new\n"], ["sh", "-c", "apply_patch <<E\n*** Add File: g.txt\n+new\nE"])
    ):
        rollout.call(f"p{number}", "shell", command=command)
        rollout.output(f"p{number}", "Success")
    rollout.write(home.projects)
    home.sync(log, agent)
    for name in ("back.txt", "dots.txt", "c.txt", "d.txt", "share/e.txt", "/work/shop/f.txt", "g.txt"):
        assert restored(home, home.root / "out" / name.strip("/"), name)[0].strip() == "new", name
    assert "nothing was written" in home.run("restore", "out", "--file", "twice.txt", code=1).err
    listed = home.run(
        "report", "file_versions", "--path", "SHOP/d.txt", "--columns", "version_number", "--format", "csv"
    )
    assert listed.out.split() == ["version_number", "1", "2", "3"]
