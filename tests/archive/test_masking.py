"""`forget --text` takes every copy of a text, and nothing else."""

import base64
import io
import json
import random
import re
import sys
from itertools import pairwise
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builders import Log, jsonl
from ccetl.archive.secrets.copies import Finder, needles_of
from ccetl.archive.secrets.redaction import WITHHELD, redacted_values
from ccetl.base.readings import readings
from ccetl.store.cursor import Cursor
from ccetl.store.masks import Mask, Masks
from exports import content_of
from histories import chat, stored_files
from keys import KEY, PRIVATE_KEY
from rollouts import Rollout

LOG = Cursor(1, "", "a.jsonl", "", True, None)
FIGURES = "select sum(calls), sum(cost_usd), sum(prompts), sum(tool_calls) from sessions"

# How a program may have printed a text, with some of its own output on either side.
SPELLINGS = {
    "plain": lambda text: f"<{text}>",
    "JSON": lambda text: json.dumps({"out": text}),
    "JSON in JSON": lambda text: json.dumps([json.dumps([text], ensure_ascii=False)]),
    "Go's JSON": lambda text: json.dumps([text]).replace("&", r"\u0026").replace("<", r"\u003c").replace("/", r"\/"),
    "coloured": lambda text: f"<\x1b[01;31m\x1b[K{text[:3]}\x1b[m\x1b[K{text[3:]}>",
    "numbered": lambda text: "".join(f"\n{n:6}→{line}" for n, line in enumerate(f"<{text}>".split("\n"), 98)),
    "CRLF": lambda text: f"<{text}>".replace("\n", "\r\n"),
    "URL": lambda text: f"?q={quote(text, safe='')}#",
    "form": lambda text: f"?q={quote_plus(text)}#",
    "HTML": lambda text: f"<p>{text.replace('&', '&amp;').replace('é', '&eacute;')}</p>",
    "shell word": lambda text: re.sub(r"([ &<\"'])", r"\\\1", text) + ";",
    "Base64": lambda text: base64.b64encode(f"key={text};".encode()).decode(),
    "wrapped Base64": lambda text: base64.encodebytes(f"{'.' * 53}{text};".encode()).decode(),
}
PLACES = {
    "prompt": lambda log, spelt: log.say(spelt),
    "answer": lambda log, spelt: log.respond("m", spelt),
    "tool input": lambda log, spelt: log.call("t", id=spelt),
    "tool result": lambda log, spelt: log.answer("t", toolUseResult={"model": [spelt]}),
    "key": lambda log, spelt: log.add("snapshot", backups={spelt: 1}),
}
texts = st.text("qxzQXZ0189 +&</\"'é梨😀\n_-", min_size=4, max_size=40).map(lambda text: f"Zq{text}xJ")


def forget_text(home, text, code=0):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return home.run("forget", "--text", "--yes", code=code)


def stored(home, name="s1.jsonl"):
    [data] = [data for its_name, _, data in stored_files(home.warehouse) if its_name == name]
    return data


def assert_only_the_copy_went(before, after, text, own_bytes, is_json=True):
    """`own_bytes` is where the spelling lies in `before`."""
    changed = [at for at, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
    assert set(changed) <= set(own_bytes)
    assert {after[at] for at in changed} - {0} == {ord("*")}
    for reading in readings(after, is_json=is_json):
        assert text[:5].encode() not in reading.text
        assert text[-5:].encode() not in reading.text


def log_with(text, spelling, place):
    """Its bytes, and where the spelling lies among them."""
    log, spelt = Log(), SPELLINGS[spelling](text)
    log.say("Before")
    PLACES[place](log, spelt)
    log.respond("last", "After")
    data, written = jsonl(log.records), jsonl([spelt])[1:-2]
    return data, range(data.index(written), data.index(written) + len(written))


@settings(max_examples=300)
@given(texts, st.sampled_from(sorted(SPELLINGS)), st.sampled_from(sorted(PLACES)))
def test_a_mask_takes_any_text_in_any_spelling_and_place_and_no_other_byte(text, spelling, place):
    before, own_bytes = log_with(text, spelling, place)
    after = Masks(tuple(Mask.of(needle.text) for needle in needles_of(text, is_secret=False))).over(before, LOG)
    assert_only_the_copy_went(before, after, text, own_bytes)
    assert len([json.loads(line) for line in after.splitlines()]) == 3


def test_forget_takes_a_random_text_from_every_spelling_and_place_and_keeps_the_totals(home):
    chance = random.Random(0)
    text = "Zq" + "".join(chance.choices("qxzQXZ0189 &</\"'é梨😀\n_-", k=30)) + "xJ"
    logs = {}
    for number, spelling in enumerate(SPELLINGS):
        data, own_bytes = log_with(text, spelling, chance.choice(sorted(PLACES)))
        data = data.replace(b"s1", b"s%x" % number).replace(b'"last"', b'"las%x"' % number)
        logs[home.write(Log(f"s{number:x}"), data).name] = data, own_bytes, True
    folder = home.write(chat("side")).with_suffix("") / "tool-results"
    folder.mkdir(parents=True)
    for encoding in ("utf-8", "utf-16", "utf-16-be"):
        data = f"Before {text} after".encode(encoding)
        (folder / f"{encoding}.txt").write_bytes(data)
        logs[f"{encoding}.txt"] = data, range(7, len(data) - 6), False
    home.store()
    figures = home.rows(FIGURES)
    assert f"To be masked: {len(logs)} copies in {len(logs)} files" in forget_text(home, text).out
    for name, (before, own_bytes, is_json) in logs.items():
        assert_only_the_copy_went(before, stored(home, name), text, own_bytes, is_json)
    assert home.rows(FIGURES) == figures
    assert home.store().bytes == 0


def test_a_start_is_a_copy_only_where_the_client_cut_it(home):
    path, words = "/work/orchard/staff/layoffs-2026.xlsx", "The tenant of the corner flat owes eleven months of rent"
    cut = {"lastPrompt": f"Read {path[:28]}…", "customTitle": f"{words[:13]}..."}
    others = ["cd /work/orchard/staff", f"{words[:40]}...", "/work/orchard/staff/pay.xlsx"]
    log = Log()
    for text in (path, words, *others):
        log.say(text)
    log.add("last-prompt", **cut)
    for text in (words[:30], "cd /work/orchard/staff…"):
        log.add("last-prompt", lastPrompt=text)
    home.store(log)
    for text in (path, words):
        forget_text(home, text)
    log.add("last-prompt", lastPrompt=f"Later: {words[:45]}…")
    log.answer("t", f"{words[:25]}\n\n... [7 lines truncated] ...")
    home.store(log)
    expected = jsonl(log.records)
    for text in (path, words):
        expected = expected.replace(text.encode(), b"*" * len(text))
    for text, end in ((path[:28], "…"), (words[:13], '..."}'), (words[:45], "…"), (words[:25], r"\n")):
        expected = expected.replace((text + end).encode(), ("*" * len(text) + end).encode())
    assert stored(home) == expected


def test_twenty_characters_of_a_key_are_a_copy_anywhere(home):
    log = Log()
    log.say(KEY)
    log.answer("t", "\n".join([KEY[:70], KEY[70:], f"ends in {KEY[-20:]}, or {KEY[31:51]}. Not {KEY[31:50]}"]))
    home.store(log)
    forget_text(home, KEY)
    result = json.loads(stored(home).splitlines()[1])["message"]["content"][0]["content"]
    assert result.replace("*", "") == f"\n\nends in , or . Not {KEY[31:50]}"


def test_the_lines_of_a_text_go_from_a_diff_which_keeps_its_signs(home):
    log = Log()
    log.answer("t", toolUseResult={"structuredPatch": [{"lines": [" keep", "+first line", "+second line", "+keep"]}]})
    home.store(log)
    forget_text(home, "first line\nsecond line")
    assert b'[" keep","+**********","+***********","+keep"]' in stored(home)


def test_a_number_becomes_a_string_and_a_count_is_named_and_left(home):
    log = Log()
    log.answer("t", "a\number 1234567", toolUseResult={"card": -1234567.5})
    log.respond("m", output=1234567)
    home.store(log)
    printed = forget_text(home, "1234567", code=1)
    assert "1 copy could not be masked" in printed.err
    assert f"message.usage.output_tokens, at byte {jsonl(log.records).rindex(b'1234567')} of" in printed.err
    assert "No stored file holds" in forget_text(home, "number").out
    assert stored(home) == jsonl(log.records).replace(b"-1234567.5", b'"********"').replace(b' 1234567"', b' *******"')


def test_no_mask_changes_a_figure_in_a_later_log(home):
    words = ("sonnet", "assistant", "message", "tokens", "2026-06", "tool_use", "Request", "gpt-5.", "notification")
    log, codex = chat(), Rollout()
    log.say(" ".join(words))
    log.respond("m", model="claude-sonnet-5-5", input=5000)
    log.say("[Request interrupted by user]")
    log.say("<task-notification>\n<status>completed</status></task-notification>")
    codex.ask("Write a message")
    codex.answer("Done", 1000)
    home.store(Log("empty"))
    for word in words[:2]:
        forget_text(home, word)
    masks = Masks(tuple(Mask.of(word.encode()) for word in words))
    plain = jsonl(log.records)
    assert masks.over(plain, LOG) == plain.replace(" ".join(words).encode(), b" ".join(b"*" * len(it) for it in words))
    plain = codex.write(home.projects / "codex").read_bytes()
    assert masks.over(plain, LOG) == plain.replace(b"Write a message", b"Write a *******")
    home.store(log)
    assert home.rows("select model, cost_usd > 0 from usage where message_id = 'm'") == [("claude-sonnet-5-5", True)]


def test_the_preview_counts_the_copies_by_place_and_shows_no_secret(home):
    log = Log(cwd="/work/heron-tulip")
    log.say("The code is heron-tulip, or heron-tulip")
    log.call("t", command="grep heron-tulip .env")
    log.answer("t", f"DOOR=heron-tulip\nKEY={KEY}")
    home.store(log)
    assert forget_text(home, "heron-tulip").out.splitlines()[:5] == [
        "To be masked: 7 copies in 1 file of 1 session.",
        "      3 in names of projects and branches, such as: /work/***********",
        "      2 in prompts and answers, such as: The code is ***********, or ***********",
        "      1 in tool inputs, such as: grep *********** .env",
        "      1 in tool results, such as: DOOR=*********** KEY=[...]",
    ]


def test_a_text_is_found_around_one_that_was_masked_before(home):
    log = Log()
    log.say("The door code is heron-tulip today")
    home.store(log)
    for text in ("heron-tulip", "code is heron-tulip today"):
        forget_text(home, text)
    log.say("Again: code is heron-tulip today")
    home.store(log)
    assert stored(home) == jsonl(log.records).replace(b"code is heron-tulip today", b"*" * 25)


def test_a_mask_lifts_no_exclusion_in_a_sync_or_a_merge(home):
    log, other = chat(cwd="/work/acmecorp"), home.root / "other"
    home.store(log)
    (home.warehouse.root / "config.toml").write_text('exclude = ["/work/acme*"]')
    forget_text(home, "acmecorp")
    before = stored_files(home.warehouse)
    log.say("After")
    agent = log.subagent("a1")
    agent.cwd = "/tmp"
    agent.say("After")
    (home.write(log).with_suffix("") / "subagents").mkdir(parents=True)
    (home.write(log).with_suffix("") / "subagents/agent-a1.jsonl").write_bytes(jsonl(agent.records))
    home.store()
    home.run("sync", "--warehouse", other)
    home.run("merge", other)
    assert stored_files(home.warehouse) == before


@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
def test_a_file_is_masked_alike_however_it_is_cut(name, monkeypatch):
    monkeypatch.setattr("ccetl.store.passages._WINDOW", 1000)
    chance, file = random.Random(1), LOG._replace(path=name, is_log=name.endswith("l"))
    masks = Masks((Mask.of(b"abababc"), Mask.of(b"nabab*"), Mask.of(b"cabcab\n"), Mask.of(b"ababab", 11)))
    pieces = chance.choices([b"ab", b"abab", b"c", b"\\n", b"\\\\", b'"', b"\n"], [99] * 6 + [0.1], k=6000)
    data = b"".join(pieces)
    ends = [0, *sorted(chance.sample(range(len(data)), 8)), len(data)]
    in_pieces = b"".join(masks.read(io.BytesIO(data), file, *span, len(data)) for span in pairwise(ends))
    monkeypatch.setattr("ccetl.store.passages._WINDOW", len(data))
    assert in_pieces == masks.over(data, file, is_end=True)
    assert in_pieces.count(b"*") > 300


def test_shared_text_holds_no_spelling_of_a_key_and_keeps_words_that_begin_like_a_password(home):
    log = Log()
    log.branch = "production"
    log.say("now deploy to production")
    log.respond("m")
    log.answer("t0", "DB_PASSWORD=production7Kq9x\n")
    for number, spell in enumerate(SPELLINGS.values(), 1):
        log.answer(f"t{number}", spell(f" {KEY} \n{PRIVATE_KEY}\n"))
    home.write(log, jsonl(log.records) + f'{{"type":"user","cut":"{KEY}\n'.encode())
    home.store()
    assert "Masked 3 secrets" in home.run("export", "out", "--with-text").out
    written = "".join(content_of(path) for path in (home.root / "out").rglob("*.parquet"))
    for reading in readings(written.encode(), is_json=False):
        assert [text for text in (KEY[20:40], PRIVATE_KEY[200:220], "7Kq9x") if text.encode() in reading.text] == []
    assert "deploy to [secret]" not in written
    assert "'git_branch': ['production']" in written


def test_a_value_that_still_holds_a_secret_after_masking_is_withheld():
    finder = Finder([*needles_of("heron-tulip", is_secret=True), *needles_of("a [secret] b", is_secret=True)])
    assert redacted_values(finder, ["a heron-tulip b", "heron-tulip!", "heron"], is_json=False, is_title=False) == {
        "a heron-tulip b": WITHHELD,
        "heron-tulip!": "[secret]!",
    }
