import json
import re

from builders import Log
from keys import KEY


def test_markdown_has_no_key_and_json_no_noise(home):
    log = Log("s1")
    log.say(f"Use {KEY}")
    for number in range(7):
        log.respond(f"m{number}", input=1_234_567 + number, output=77)
    home.store(log)
    page = home.run("explain", "--format", "markdown").out
    assert (KEY[:20] in page, "secret" in page) == (False, True)
    printed = home.run("explain", "--format", "json").out
    assert json.loads(printed)["totals"]["calls"] == 7
    assert re.findall(r'_usd": [^,}]*\.\d{10}', printed) == []
