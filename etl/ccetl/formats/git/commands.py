"""The git commands in a script that commit or push, and whether it then prints a hash."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from ccetl.formats.fields import Record
from ccetl.formats.file_states import absolute
from ccetl.formats.git.shell import UNKNOWN, Command, commands_in

LONGEST_SUBJECT = 200
_MOST_COMMANDS = 50
_MAY_WRITE = re.compile(r"\b(?:commit|cherry-pick|revert|push)\b")
_MENTIONS_COMMIT = re.compile(r"\bgit\b.{0,200}\bcommit\b")
_GIT = re.compile(r"(?:.*[/\\])?git(?:\.exe)?", re.IGNORECASE)
_SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da)?sh|pwsh|powershell|ssh|eval)(?:\.exe)?")
# Words that come before a command, and do not change what it does.
_PREFIXES = {"if", "then", "else", "elif", "do", "while", "until", "{", "!", "time", "command", "exec"}
# Programs that take options of their own, and then run the command that follows.
_RUNNERS = {"env", "sudo", "timeout", "nice", "nohup", "xargs", "rtk", "direnv", "mise", "nix", "docker", "uv", "npx"}
_RUNNERS |= {"flock", "stdbuf", "setsid", "doas", "wsl", "cmd", "poetry", "pixi", "conda", "devbox", "pnpm", "bundle"}
# Programs that could print the text of a commit's output, but never make one.
_PRINTERS = {"cat", "echo", "printf", "grep", "rg", "sed", "awk", "head", "tail", "ls", "gh", "jq", "tee", "diff"}
_GIT_OPTIONS_WITH_VALUES = {"-C", "-c", "--git-dir", "--work-tree", "--namespace"}
_COMMIT_OPTIONS_WITH_VALUES = {"--message", "--file", "--author", "--date", "--fixup", "--squash", "--trailer"}
_DRY_RUNS = {"--dry-run", "--short", "--porcelain", "--long", "--help", "-h"}
_STARTS_AT_HEAD = re.compile(r"-(?!-(?:reverse|all|grep|author|skip)).*|(?:.*\.\.)?HEAD|\d+", re.DOTALL)
_PICKS = {"cherry-pick": "cherry-picked", "revert": "reverted"}


def plan_of(script: str, cwd: str | None, *, is_powershell: bool = False) -> Record | None:
    """What the script would do if it ran to its end. None if that is neither a commit nor a push.

    A parser keeps this until the call's result comes, so it holds plain values only.
    """
    if "git" not in script or not _MAY_WRITE.search(script):
        return None
    plan: Record = {"commits": [], "pushes": [], "prints_head": False, "may_commit_in_code": False}
    # A `git status`, and a listing from before the last commit, print text that could be taken for that commit's.
    plan |= {"statuses": 0, "lists_earlier": False}
    files, mentions_commit = dict[str, str](), bool(_MENTIONS_COMMIT.search(script))
    folders: dict[tuple[int, ...], str | None] = {(): cwd}  # A `cd` ends with its subshell.
    for command in _flattened(script, is_powershell):
        program, *arguments = command.words
        around = command.subshells
        while around not in folders:
            around = around[:-1]
        folder = folders[around]
        if program in ("cd", "pushd", "Set-Location"):
            folders[command.subshells] = _moved(folder, arguments[-1] if arguments else "~")
        elif _GIT.fullmatch(program):
            _add_git_command(plan, command, folder, files)
        elif command.output_file and (text := command.printed):
            files[command.output_file] = text
        elif program not in _PRINTERS:
            plan["may_commit_in_code"] = mentions_commit
    del plan["commits"][_MOST_COMMANDS:], plan["pushes"][_MOST_COMMANDS:]
    return plan if plan["commits"] or plan["pushes"] or plan["may_commit_in_code"] else None


def _flattened(script: str, is_powershell: bool, depth: int = 0) -> Iterator[Command]:
    """Each command without the words before its program, and those of a nested shell in that shell's place."""
    for command in commands_in(script, is_powershell):
        words = list(dropwhile(_PREFIXES.__contains__, command.words))
        if words and words[0] in _RUNNERS:
            starts = (place for place, word in enumerate(words) if _GIT.fullmatch(word) or _SHELL.fullmatch(word))
            words = words[next(starts, 0) :]
        inner = command.stdin or (words[-1] if len(words) > 1 else "")
        if words and _SHELL.fullmatch(words[0]) and "git " in inner and depth < 2:
            yield from _flattened(inner, "pwsh" in words[0] or "powershell" in words[0], depth + 1)
        elif words:
            command.words = words
            yield command


def _add_git_command(plan: Record, command: Command, folder: str | None, files: dict[str, str]) -> None:
    words = iter(command.words[1:])
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUES:
            value = next(words, "")
            folder = _moved(folder, value) if word == "-C" else folder
        elif not word.startswith("-"):
            break
    else:
        return
    arguments = list(words)
    if word == "commit":
        options = list(_commit_options(arguments))
        names = {name for name, _ in options}
        if names.isdisjoint(_DRY_RUNS):
            facts: Record = {"subject": _subject(options, command, files), "folder": folder}
            facts |= {"prints": _part_printed(command, names), "has_fallback": command.ending == "||"}
            plan["commits"].append({"action": "amended" if "--amend" in names else "committed"} | facts)
            plan["lists_earlier"] |= plan["prints_head"]
            plan["prints_head"] = False
    elif word in _PICKS and {"-n", "--no-commit", "--abort", "--quit"}.isdisjoint(arguments):
        plan["commits"].append({"action": _PICKS[word], "subject": None, "folder": folder, "prints": "all"})
    elif word == "push" and {"-n", "--dry-run", "-d", "--delete", "--help"}.isdisjoint(arguments):
        branches = [argument for argument in arguments if not argument.startswith("-")][1:2]
        plan["pushes"].append(next((name.rpartition(":")[2] for name in branches if UNKNOWN not in name), None))
    elif word == "status" and not command.is_piped and not command.output_file:
        plan["statuses"] += {"-s", "-sb", "--short", "--porcelain"}.isdisjoint(arguments)
    elif word in ("log", "show", "rev-parse") and not command.output_file:
        if plan["commits"] and all(map(_STARTS_AT_HEAD.fullmatch, arguments)):
            plan["prints_head"] = True
        elif word != "rev-parse" and not plan["prints_head"]:
            plan["lists_earlier"] = True


def _part_printed(commit: Command, options: set[str]) -> str:
    """How much of git's summary the call's output must hold if the commit was made."""
    if commit.output_file or not options.isdisjoint({"-q", "--quiet"}):
        return "nothing"
    if commit.piped_to[:1] == ["tail"]:
        return "end"
    return "nothing" if commit.is_piped else "all"


def _commit_options(arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value. `-qam text` gives `-q`, `-a` and `-m`."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        if word.startswith("--"):
            name, has_value, value = word.partition("=")
            yield name, next(words, "") if name in _COMMIT_OPTIONS_WITH_VALUES and not has_value else value
        elif word.startswith("-"):
            for place, letter in enumerate(word[1:], 2):
                if letter in "mFCct":
                    yield f"-{letter}", word[place:] or next(words, "")
                    break
                yield f"-{letter}", ""


def _subject(options: list[tuple[str, str]], command: Command, files: dict[str, str]) -> str | None:
    """As git makes it: the message's first paragraph, on one line."""
    for name, value in options:
        if name in ("-m", "--message"):
            message = value
        elif name in ("-F", "--file"):
            message = (command.input if value in ("-", "/dev/stdin") else files.get(value)) or ""
        else:
            continue
        subject = " ".join(takewhile(bool, map(str.strip, message.strip().splitlines())))
        return subject[:LONGEST_SUBJECT].strip() if subject and UNKNOWN not in subject else None
    return None


def _moved(folder: str | None, target: str) -> str | None:
    if UNKNOWN in target or target == "-":
        return None
    moved = absolute(target, folder)
    return moved if folder or moved.startswith(("/", "\\", "~")) or moved[1:2] == ":" else None
