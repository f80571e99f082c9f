"""Sessions for the tests of `show`, its page and `explain`."""

import base64

from builders import Log, thinking_block
from keys import KEY

DOLLAR = 50_000  # Output tokens.
PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
HOSTILE = [
    "<script>document.title = 'run'</script>",
    "<img src=https://example.com/a.png onerror=\"document.title = 'run'\">",
    "![a](https://example.com/b.png) ![b][ref]\n\n[ref]: https://example.com/c.png",
    "[click](javascript:document.title='run') <a href='javascript:1'>x</a>",
    "</code></pre></details></title></svg><iframe src=https://example.com>",
    '``` "><img src=https://example.com/d.png>\n<style>* { display: none }',
    "| a |\n|---|\n| `x|<img src=https://example.com/e.png>` |",
    "\t<img src=https://example.com/f.png>\n\\\\<img src=https://example.com/g.png> $title <!--",
]


def image(data, media_type="image/gif"):
    source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}


def spawn(caller, agent_id, description):
    caller.call(f"t-{agent_id}", "Agent", description=description, prompt="Look", subagent_type="Explore")
    caller.answer(f"t-{agent_id}", toolUseResult={"agentId": agent_id, "status": "async_launched"})
    agent = caller.subagent(agent_id, agentType="Explore", description=description, toolUseId=f"t-{agent_id}")
    agent.say("Look")
    return agent


def a_long_turn():
    """A short turn, and then one of $22 with a commit, a compaction, a pause, a cache miss and two subagents."""
    log = Log()

    def work(thread, name, calls, dollars, **tokens):
        for number in range(calls):
            thread.respond(f"{name}-{number}", f"Step {name} {number}", input=0, output=int(dollars * DOLLAR), **tokens)

    log.say("Hello")
    log.respond("hello", "Hello.", input=0, output=0)
    log.say("Tend the orchard")
    work(log, "pruning", 10, 1)
    log.call("commit", command="git commit -m 'Prune the pears'")
    log.answer("commit", "[main 1a2b3c4] Prune the pears\n 1 file changed")
    work(log, "weeding", 6, 0.5)
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 90_000})
    child = spawn(log, "a1", "Count the plums")
    work(child, "counting", 2, 2)
    grandchild = spawn(child, "b1", "Row one")
    work(grandchild, "row", 2, 2)
    log.respond("cached", "Cached", input=0, output=0, write=50_000)
    log.wait(hours=2)
    log.respond("missed", "Missed", input=0, output=0, write=50_000)
    work(log, "watering", 2, 0.25, read=50_000)
    return log, child, grandchild


def a_bit_of_everything():
    log = Log("s2")
    log.say([{"type": "text", "text": f"Why is the **till** slow? {KEY}"}, image(PIXEL), image(b"<svg/>", "image/png")])
    log.respond("m1", thinking_block("Pondering the axolotl"), "Let me look.")
    log.call("t1", command="pytest 2>&1 && echo `date`")
    log.answer("t1", "3 passed")
    log.call("t2", "Edit", file_path="/till.py", old_string="a\nb", new_string="a\nc")
    log.answer("t2")
    last = log.respond("m2", "# Found\nIt sorts **twice**, in `Vec<T>`.\n\n```python\nimport till\n```", output=DOLLAR)
    log.say("Regretted")
    log.respond("m3", "Gone")
    log.say("Instead", parentUuid=last["uuid"])
    agent = spawn(log, "c1", HOSTILE[4])
    for number, text in enumerate(HOSTILE):
        for thread in (log, agent):
            thread.respond(f"{thread.agent}-{number}", text)
        log.call(f"h{number}", text, command=text)
        log.answer(f"h{number}", text)
    log.say(HOSTILE[1])
    log.add("custom-title", customTitle=HOSTILE[4])
    return log, agent
