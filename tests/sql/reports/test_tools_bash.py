from collections import Counter

import pytest

from builders import Log
from ccetl.model.query.scope import Scope
from shortcuts import built_once

# Each script, and the programs in it. No script runs `no`.
SCRIPTS = {
    "lists and pipes": {
        "cd app && CI=1 pytest -k 'a|no' | tail -5": "cd pytest tail",
        "make || true; sleep 1 & wait\nls |& wc": "make true sleep wait ls wc",
        "(cd web && npm test) && { date; id; }": "cd npm date id",
        "docker run \\\n  no \\\r\n  no &&\n  uptime": "docker uptime",
        "! cmp a b": "cmp",
        "": "",
    },
    "quotes and comments": {
        "echo \"it's; no\" 'a \"b; no' $'c\\'; no' \"d\\\"; no\" e\\;no; pwd": "echo pwd",
        "# don't; no\nls # no | no\nid": "ls id",
        "curl host/#part $# ${#list} && date": "curl date",
        'python3 -c "\nno(1)\nno; no\n" && "make" && \\rm x': "python3 make rm",
        "grep 'never closed; no": "grep",
        "printf '$(no) `no`' \"\\$(no)\"": "printf",
    },
    "here-documents": {
        "git commit -m \"$(cat <<'EOF'\nfix; no :) it's \"odd\nEOF\n)\" && git push": "git cat git",
        "cat <<EOF | sort > out\nno\n  EOF\nno\nEOF\nid\ntee x << EOF\nno\nEOF": "cat sort id tee",
        'python3 - <<"PY"\nno <<EOF\nno\nPY\nls\ncat <<-EOF\n\tno\n\tEOF\ndate': "python3 ls cat date",
        "paste <<A <<B\nno\nA\nno\nB\npwd": "paste pwd",
        "echo $((1<<n)) '<<text'\njq . <<<word\nwc <<END\nno\nEND\nuname": "echo jq wc uname",
        "node <<JS\nno\nno": "node",
    },
    "substitutions": {
        'echo "at $(basename "$(dirname "$(pwd)")"); no" `date`': "echo basename dirname pwd date",
        "diff <(sort a) <(uniq b) | tee >(wc)": "diff sort uniq tee wc",
        "n=$(ls | wc -l); list=(no no $(seq 3)); echo $((n * (no + $(nproc)))) ${x:-$(id)}": "ls wc seq echo nproc id",
        'bash -lc \'make && ls\' no; sh -c "tar \\"a;no\\""': "bash make ls sh tar",
        "x=$(\n  # it's no\n  uname\n)": "uname",
    },
    "redirections": {
        "make 2>&1 >no | tail &>no; >no 2>>no sort <no; echo >&2 x >| no": "make tail sort echo",
    },
    "keywords": {
        "for no in $(ls); do wc $no; done > no": "ls wc",
        "for ((no = 0; no < 3; no++)); do date; done; ((no++))": "date",
        "if [ -f a ]; then cat; elif [[ a < b && ( no || ${no[0]} ) ]]; then id; else pwd; fi": "test cat test id pwd",
        "while read -r no; do echo; done < no; until ping x\ndo\n  sleep 1\ndone": "read echo ping sleep",
        "case $1 in\n  no|no) make ;;\n  (no) npm i;;\n  *) exit ;;\nesac; uname": "make npm exit uname",
        "no() { sed x; }; function non { awk x; }\nno | non": "sed awk",
    },
    "wrappers, paths and variables": {
        "sudo -u no -E env -u no A=1 timeout -s KILL 5s nice -n 5 ./bin/serve": "serve",
        "time A='x no' B=\"$HOME/no no\" nohup /usr/bin/make; time (ls)": "make ls",
        "find . -exec chmod +x {} \\; | xargs -0 -I {} -n 1 rm {}": "find chmod rm",
        "env | xargs -n 1; command -v no; command ls; 7z x": "env xargs command ls 7z",
        '"/opt/My Tools/lint" x; "$(dirname $0)/run.sh"; $HOME/go/bin/air': "lint dirname run.sh air",
        '"C:\\Program Files\\Go\\go.exe" build': "go.exe",
        'PY=.venv/bin/python; $PY x; "${PY}" y; $EDITOR z; . ./vars': "python python $EDITOR .",
    },
}


@built_once
def scripted(home):
    logs = [Log(kind) for kind in SCRIPTS]
    for log in logs:
        for number, script in enumerate(SCRIPTS[log.session]):
            log.call(f"{log.session}-{number}", command=script)
    home.store(*logs)


@pytest.mark.parametrize("kind", SCRIPTS)
def test_programs_are_found_among(scripted, kind):
    found = scripted.rows("select program, calls from bash_programs", Scope(session=kind))
    assert dict(found) == Counter(" ".join(SCRIPTS[kind].values()).split())


def test_commands_calls_and_sessions_are_counted_apart_and_copies_once(home):
    log = Log()
    log.call("t1", command="git add . && git commit")
    log.call("t2", "Other", command="no")
    log.call("t3", description="It has no command.")
    fork = log.resumed_as("s2")
    fork.call("t4", command="git log | head")
    fork.call("t5", command="git status")
    home.store(log, fork)
    assert home.rows("select program, calls, tool_calls, sessions from bash_programs") == [
        ("git", 4, 3, 2),
        ("head", 1, 1, 1),
    ]


def test_a_failure_and_a_duration_count_for_one_program_at_most(home):
    failures = {
        "cd app && pytest": "1 failed",
        "cd gone && pytest": "bash: line 1: cd: gone: No such file or directory",
        "sort a | grep b": "",
        "cat gone | grep b": "cat: gone: No such file or directory",
        "date; make; echo done": "",
        "ruff check && mypy": "Found 2 problems",
        "cargo build | tail": "Command timed out after 2m 0s",
        "tsc && for f in a b; do eslint $f; done": "",
        "terraform plan || exit 1\nls": "",
    }
    log = Log()
    for number, (script, printed) in enumerate(failures.items()):
        log.call(f"t{number}", command=script)
        log.wait(seconds=number)
        log.answer(f"t{number}", f"Exit code 1\n{printed}", is_error=True)
    home.store(log)
    found = home.rows("select program, errors, unclear_errors, p95_ms from bash_programs")
    assert {program: figures for program, *figures in found} == {
        "pytest": [1, 0, 2000],
        "cd": [1, 0, None],
        "sort": [0, 0, 3000],
        "cat": [1, 0, 4000],
        "grep": [1, 0, None],
        **{program: [0, 1, None] for program in ("date", "make", "echo", "ruff", "mypy")},
        **{program: [0, 1, None] for program in ("tsc", "eslint", "terraform", "exit", "ls")},
        "cargo": [1, 0, 7000],
        "tail": [0, 0, None],
    }
