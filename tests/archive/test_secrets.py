import base64
import io
import json
import re
import shutil
import sys

import pyarrow.parquet as pq
import pytest

from builders import Log, notification
from ccetl.archive.secrets.scanner import hits_in, texts_in
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from conversations import spawn
from exports import content_of, rows
from faults import Killed, dying_at
from histories import chat, stored_files
from keys import KEY, PRIVATE_KEY, in_use, invent
from rollouts import Rollout

STARS = "*" * len(KEY)


def found(home):
    return json.loads(home.run("secrets", "--format", "json").out)


def forget_text(home, text, code=0):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return home.run("forget", "--text", "--yes", code=code)


def holders(folder, text):
    def content(path):
        return content_of(path) if path.suffix == ".parquet" else str(path.read_bytes())

    return [path.name for path in folder.rglob("*") if path.is_file() and text in content(path)]


def leaky(session="s1"):
    log = chat(session)
    log.say(f"Use\n{KEY} for Initech")
    return log


def test_every_kind_is_found_once_after_a_line_break_and_is_never_printed(home):
    log, kinds = Log(), invent()
    for number, (kind, parts) in enumerate(kinds.items()):
        log.answer(f"t{number}", f"Here:\n{in_use(kind, *parts)}\n" * 2)
    log.say("API_TOKEN=your-token-1234, or curl -H 'Authorization: Bearer local-model'")
    home.store(log)
    printed = home.run("secrets", "--format", "json")
    assert [row["came_from"] for row in json.loads(printed.out)] == ["tool"] * len(kinds)
    assert [kind for kind, (_, secret) in kinds.items() if secret[-12:-4] in printed.out + printed.err] == []
    assert "Revoke" in printed.err


@pytest.mark.parametrize(
    "place",
    ["It is {}. Use it", "{}, or", "{}...or", "({})", "?key={}&page=2", "Bearer%20{}", "<k>{}</k>", "/a/{}.txt"],
)
def test_a_key_is_found_whatever_punctuation_is_around_it(place):
    keys = [key for before, key in invent().values() if not before and re.fullmatch(r"[\w.-]+", key)]
    text = "\n".join(map(place.format, keys)).encode()
    assert {hit.value for hit in hits_in(*texts_in(text, is_json=False))} == set(keys)


@pytest.mark.parametrize("kind", ["AWS", "Password in .env"])
def test_a_secret_that_its_name_gives_away_is_found_at_the_end_of_a_sentence(kind):
    before, secret = invent()[kind]
    line = json.dumps({"content": f"Set {before}{secret}."}).encode()
    assert {hit.value for hit in hits_in(*texts_in(line, is_json=True))} == {secret}


def test_a_search_that_damage_cut_short_fails_and_does_not_say_that_there_is_no_secret(home):
    home.store(leaky())
    assert len(found(home)) == 1
    part = max(home.warehouse.generation().root.glob("data/events/*.parquet"))
    group = pq.read_metadata(part).row_group(0)
    raw = group.column(pq.read_schema(part).get_field_index("raw"))
    with part.open("r+b") as file:
        file.seek(raw.data_page_offset + raw.total_compressed_size // 2)
        file.write(bytes(16))
    printed = home.run("secrets", "--no-sync", code=1).err
    assert ("ccetl rebuild" in printed, "No key" in printed) == (True, False)


def test_a_secret_is_traced_through_side_files_earlier_versions_and_json_in_json(home):
    others = [invent(seed)["Anthropic"][1] for seed in range(1, 6)]
    first, second = leaky(), Log("s2", at="2026-06-03T10:00:00")
    second.answer("t", f"\x1b[32m{KEY}\x1b[0m")
    second.answer("grep", f"\x1b[31m{others[4][:30]}\x1b[m{others[4][30:]}")
    second.respond("m", base64.b64encode(f"key {others[3]} ".encode()).decode())
    rewritten = Log("s3")
    rewritten.say(others[0])
    codex = Rollout()
    codex.call("c1", "exec_command", cmd=f"cat <<E\n{others[1]}\nE")
    codex.write(home.projects / "codex")
    side = home.write(first).with_suffix("") / "tool-results/out.txt"
    side.parent.mkdir(parents=True)
    side.write_text(others[2])
    home.store(second, rewritten)
    home.store(chat("s3"))
    by_hint = {row["hint"]: row for row in found(home)}
    typed = by_hint[f"sk-ant-...{KEY[-4:]}"]
    assert list(typed.values())[1:] == [
        *("anthropic-api-key", f"sk-ant-...{KEY[-4:]}", "person", 2),
        *("2026-06-01T10:00:05+00:00", "2026-06-03T10:00:01+00:00", "s2"),
    ]
    assert [by_hint[f"sk-ant-...{key[-4:]}"]["came_from"] for key in others[:4]] == ["person", "model", "tool", "model"]
    assert by_hint[f"sk-ant-...{others[4][-4:]}"]["first_ts"] == "2026-06-03T10:00:02+00:00"

    home.run("forget", "--secret", ",".join(row["secret_id"] for row in by_hint.values()), "--yes")
    assert found(home) == []


def test_a_forgotten_key_keeps_its_length_and_comes_back_by_no_way(home):
    log = leaky()
    log.add("last-prompt", lastPrompt=f"{KEY[:60]}…")
    path = home.write(log)
    home.store(chat("s2"))
    backup = WarehouseFolder(shutil.copytree(home.warehouse.root, home.root / "backup"))
    figures = "select count(*), sum(cost_usd), (select sum(byte_offset) from events) from usage"
    before, [secret] = home.rows(figures), found(home)

    printed = home.run("forget", "--secret", secret["secret_id"], "--yes").out
    assert f"are not touched:\n  {path.as_posix()}\n" in printed
    assert home.rows(figures) == before

    log.say(f"Again: {KEY}")
    sync(backup, [home.write(log), home.write(leaky("elsewhere"))])
    (home.projects / leaky("elsewhere").relative_path).unlink()
    home.store()
    home.run("merge", backup.root)
    assert "Nothing" in home.run("merge", backup.root).out
    shutil.copytree(backup.root / "gen-0001", home.warehouse.set_aside / "1")
    home.run("rebuild")
    home.run("verify")
    assert holders(home.warehouse.root, KEY[13:40]) == []
    masked = path.read_bytes().replace(KEY.encode(), STARS.encode()).replace(KEY[:60].encode(), b"*" * 60)
    files = stored_files(home.warehouse)
    assert [name for name, _, _ in files] == ["elsewhere.jsonl", "s1.jsonl", "s2.jsonl"]
    assert files[1] == ("s1.jsonl", 1, masked)
    assert "No stored secret" in home.run("forget", "--secret", secret["secret_id"], "--yes", code=1).err
    assert KEY not in home.run("forget", "--secret", KEY, code=2).err


def test_a_key_that_is_half_written_when_it_is_loaded_is_masked_all_the_same(home):
    home.store(chat())
    assert "No stored file holds" in forget_text(home, f"\ufeff{KEY}\r\n").out
    whole = home.write(leaky()).read_bytes()
    home.write(leaky(), whole[: whole.index(KEY.encode()) + 50])
    home.store()
    home.store(leaky())
    assert holders(home.warehouse.root, KEY[13:40]) == []
    assert stored_files(home.warehouse) == [("s1.jsonl", 1, whole.replace(KEY.encode(), STARS.encode()))]


def test_a_key_that_is_cut_after_it_was_forgotten_is_masked_and_its_like_is_not(home):
    log = leaky()
    home.store(log)
    forget_text(home, KEY)
    lengths, kept = (20, 39, 40, 77, len(KEY) - 1), [KEY[:50] + KEY[:49:-1], KEY[:19]]
    for text in [*(KEY[:length] + end for length in lengths for end in ("", "...", "…", ". Then")), *kept]:
        log.add("last-prompt", lastPrompt=text)
    home.store(log)
    ((_, _, data),) = stored_files(home.warehouse)
    prompts = [record["lastPrompt"] for record in map(json.loads, data.splitlines()) if "lastPrompt" in record]
    assert prompts == [*("*" * length + end for length in lengths for end in ("", "...", "…", ". Then")), *kept]


def test_a_private_key_goes_with_its_lines_numbered_too(home):
    log = Log()
    log.say(PRIVATE_KEY)
    log.answer("t", "\n".join(f"{number:6}→{line}" for number, line in enumerate(PRIVATE_KEY.split("\n")[1:-1])))
    home.store(log)
    [secret] = found(home)
    home.run("forget", "--secret", secret["secret_id"], "--yes")
    assert holders(home.warehouse.root, PRIVATE_KEY.split("\n")[5]) == []


def test_text_that_the_figures_rest_on_is_refused(home):
    home.store(chat())
    before = stored_files(home.warehouse)
    for text in ("claude-opus", "output_tokens"):
        assert "would change your figures" in forget_text(home, text, code=1).err
    assert "from 6 to" in forget_text(home, "pear", code=2).err
    assert stored_files(home.warehouse) == before
    assert not home.warehouse.scratch.exists()


def test_a_kill_at_any_write_leaves_the_old_state_or_the_new_and_says_so(home):
    home.sync(leaky())
    old, saved = stored_files(home.warehouse), shutil.copytree(home.warehouse.root, home.root / "saved")
    new, seen = [(name, 1, data.replace(KEY.encode(), STARS.encode())) for name, _, data in old], set()
    for step in range(1000):
        shutil.rmtree(home.warehouse.root)
        shutil.copytree(saved, home.warehouse.root)
        try:
            with dying_at(step, drafts=home.warehouse.scratch, counts_derived=False):
                forget_text(home, KEY)
            break
        except Killed:
            state = [old, new].index(stored_files(home.warehouse))
        seen.add((state, len(home.warehouse.generation_folders())))
        if state and len(home.warehouse.generation_folders()) > 1:
            assert "still holds what was forgotten" in "".join(home.run("status", code=1))
            home.sync()
            assert holders(home.warehouse.root, KEY[13:40]) == []
    assert seen >= {(0, 1), (1, 2)}


def test_text_for_others_is_masked_before_it_is_cut_or_rewritten(home, monkeypatch):
    log = Log()
    log.say("x" * 85 + f" {KEY} for Initech")
    log.call("t1", command=f"login {KEY}")
    log.answer("t1", f"Bad key {KEY}", is_error=True)
    # Each of these ends up in the timeline of a subagent: its last words, and news of it in its parent's log.
    teller, silent = spawn(log, "a1", "Tell"), spawn(log, "a2", "Keep silent")
    teller.respond("told", f"It is {KEY}")
    log.say(notification("a2", result=f"Found {KEY}"))
    home.store(log, teller, silent)
    out = home.root / "out"
    assert "Masked 1 secret." in home.run("export", out, "--with-text", "--view", "tool_errors").out
    assert "Masked 1 secret." in home.run("dashboard", out / "page.html", "--with-text").out
    assert holders(out, "sk-ant") == []
    assert {("It is [secret]",), ("Found [secret]",)} <= set(rows(out, "subagent_timeline", "text"))
    assert rows(out, "sessions", "title") == [("x" * 85 + " [secret]",)]
    assert "x [secret]" in (out / "page.html").read_text(encoding="utf-8")
    assert KEY in home.run("sql", "select text from messages", "--format", "csv").out

    home.run("export", "plain")
    assert f"write them again:\n  {out}\n  {out / 'page.html'}\nMasked" in forget_text(home, KEY).out


def test_a_title_that_another_sessions_log_holds_is_masked(home):
    titled, other = chat("titled"), chat("other")
    other.add("summary", summary=f"Use {KEY}", leafUuid=titled.records[-1]["uuid"])
    home.store(titled, other, chat("apart"))
    printed = home.run("show", "titled", "--format", "markdown")
    assert ("Use \\[secret\\]" in printed.out, "Masked 1 secret." in printed.err) == (True, True)
    assert "No secret was found" in home.run("show", "apart", "--format", "markdown").err


def test_a_dashboard_with_text_says_so_and_one_without_shows_no_path_of_a_source(home):
    home.write(chat())
    home.run("sync", "--source", "/home/ada/laptop")
    home.run("dashboard", "safe.html", "--source", "/home/ada/laptop")
    safe = (home.root / "safe.html").read_text(encoding="utf-8")
    assert ("/home/ada" in safe, "<title>Usage and cost</title>" in safe, 'id="private"' in safe) == (
        False,
        True,
        False,
    )
    pseudonym = re.search(r"--source (id:\w+)", safe)[1]
    assert home.run("sql", "select count(*) from usage", "--source", pseudonym, "--format", "csv").out.split()[1] == "2"

    printed = home.run("dashboard", "own.html", "--with-text", "--no-titles").out
    own = (home.root / "own.html").read_text(encoding="utf-8")
    assert "It holds private text: full paths and commands." in printed
    assert "<title>Usage and cost, with full paths and commands</title>" in own
    assert "This page holds private text:</b> full paths and commands." in own
