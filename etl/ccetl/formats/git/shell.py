"""Splits a shell script into its simple commands, so that a command can be told from text that only mentions it.

It does not need the script's structure, so this is a small tokenizer and no parser. A grammar in C would have to be
trusted with any text that a log holds, in the process that loads it.
"""

import re
from dataclasses import dataclass, field
from functools import cache

UNKNOWN = "\0"  # Stands in a word for what only running the script would show.
_MOST_NESTING = 8
_LONGEST_VARIABLE = 2000  # Doubling a variable again and again would otherwise fill the memory.
_TOKEN = r"""(?P<space>   (?:[ \t\r]|ESCAPE\r?\n)+ )
      | (?P<heredoc> <<-?[ \t]*\\?['"]?(?P<marker>[\w.-]+)['"]? )
      | (?P<redirect> \d?(?:<<<|>>|>&|&>>?|<&|>\|?|<) )
      | (?P<end>     \n | && | \|\| | \|&? | [;&()] )
      | (?P<here_string> @(?P<quote>['"])\r?\n(?P<lines>.*?)(?:\r?\n(?P=quote)@|\Z) )
      | (?P<single>  SINGLE )
      | (?P<ansi>    \$'(?:[^'\\]|\\.)*+'? )
      | (?P<double>  " )
      | (?P<special> ESCAPE.? | \$\( | \$\{[^}]*\}? | \$\w+ | `[^`]*`? )
      | (?P<plain>   [^\s;&|()<>'"ESCAPE$`]+ | . )"""
_IN_QUOTES = r"""(?P<special> ESCAPE["ESCAPE$`\n] | NEWLINE \$\( | \$\{[^}]*\}? | \$\w+ ) | [^"ESCAPE$]+ | [ESCAPE$]"""
_POWERSHELL_ASSIGNMENT = re.compile(r"\$(\w+)[ \t]*=[ \t]*")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    stdin: str | None = None  # From a here-document.
    piped_from: "Command | None" = None
    output_file: str | None = None
    is_piped: bool = False  # Its output goes to another command.
    piped_to: list[str] = field(default_factory=list)  # That command's words.
    ending: str = ""  # The operator after it, such as `&&`.
    subshells: tuple[int, ...] = ()  # Where each `(` around it stands in the script, the outermost first.

    @property
    def input(self) -> str | None:
        return self.stdin or (self.piped_from and self.piped_from.printed) or None

    @property
    def printed(self) -> str | None:
        """Its output, where the script itself holds that."""
        match self.words:
            case ["cat"]:
                return self.stdin
            case ["echo", *words]:
                return " ".join(word for word in words if word not in ("-e", "-n")).replace("\\n", "\n")
            case ["printf", "%s" | "%s\\n" | "%s\\n\\n", *words]:
                return "\n".join(words)
            case ["printf", text]:
                return text.replace("\\n", "\n")
        return None


@cache
def _patterns(is_powershell: bool) -> tuple[re.Pattern[str], ...]:
    """For a token, and for a piece of text in double quotes. PowerShell escapes with a backtick, not a backslash."""
    escape, single, newline = ("`", "'(?:[^']|'')*+'?", "`n |") if is_powershell else (r"\\", "'[^']*'?", "")
    filled = (text.replace("ESCAPE", escape).replace("SINGLE", single) for text in (_TOKEN, _IN_QUOTES))
    return tuple(re.compile(text.replace("NEWLINE", newline), re.VERBOSE | re.DOTALL) for text in filled)


def commands_in(script: str, is_powershell: bool) -> list[Command]:
    """In the order in which they would run, with those inside `$(...)` before the command that holds them."""
    reader = _Reader(script, is_powershell)
    reader.read(depth=0)
    return [command for command in reader.commands if command.words]


class _Reader:
    def __init__(self, script: str, is_powershell: bool) -> None:
        self._is_powershell = is_powershell
        self._token, self._in_quotes = _patterns(is_powershell)
        self._subshells: list[int] = []
        self._writers: dict[str, Command] = {}  # The command that last wrote each file.
        self.commands: list[Command] = []
        self._script, self._at = script, 0
        self._variables: dict[str, str] = {}

    def read(self, depth: int) -> None:
        """Up to the end of the script, or to the `)` that closes a substitution."""
        command, word, redirect, open_groups = Command(), list[str](), "", 0
        documents: list[tuple[str, Command]] = []
        while True:
            is_first = self._is_powershell and not word and not command.words
            if is_first and (assigned := _POWERSHELL_ASSIGNMENT.match(self._script, self._at)):
                word, self._at = [f"{assigned[1]}="], assigned.end()
            token = self._token.match(self._script, self._at)
            kind, text = (token.lastgroup, token[0]) if token else ("end", "")
            self._at += len(text)
            if is_first and not word and kind == "here_string":  # PowerShell prints a text that stands alone.
                command.words.append("echo")
            if text.startswith("#") and not word:
                self._at = self._end_of_line()
            elif token and kind not in ("space", "heredoc", "redirect", "end"):
                word.append(self._piece_of_word(token, depth))
                continue
            if word:
                self._add_word(command, "".join(word), redirect)
                word, redirect = [], ""
            if kind == "redirect":
                redirect = text
            elif token and kind == "heredoc":
                documents.append((token["marker"], command))
            elif kind == "end":
                command = self._command_after(command, text)
                if text == "\n":
                    for marker, receiver in documents:
                        receiver.stdin = self._document(marker)
                    documents = []
                open_groups += (text == "(") - (text == ")")
                if not text or (depth and open_groups < 0):
                    return

    def _command_after(self, ended: Command, ending: str) -> Command:
        ended.ending, ended.is_piped = ending, ending in ("|", "|&")
        ended.subshells = tuple(self._subshells[:_MOST_NESTING])
        self.commands.append(ended)
        if ending == "(":
            self._subshells.append(self._at)
        elif ending == ")":
            del self._subshells[-1:]
        return Command(words=ended.piped_to, piped_from=ended) if ended.is_piped else Command()

    def _text_of(self, file: str) -> str | None:
        return self._writers[file].printed if file in self._writers else None

    def _add_word(self, command: Command, word: str, redirect: str) -> None:
        if redirect == "<<<":
            command.stdin = word
        elif redirect == "<":
            command.stdin = self._text_of(word)
        elif redirect in (">", ">>", ">|", "1>", "1>>", "&>", "&>>"):
            command.output_file, self._writers[word] = word, command
        elif (
            not redirect and command.words in ([], ["export"], ["local"]) and (assigned := _ASSIGNMENT.fullmatch(word))
        ):
            self._variables[assigned[1]] = assigned[2][:_LONGEST_VARIABLE]
        elif not redirect and command.words == ["cat"] and command.stdin is None and (text := self._text_of(word)):
            command.stdin = text
        elif not redirect:
            command.words.append(word)

    def _piece_of_word(self, token: re.Match[str], depth: int) -> str:
        text = token[0]
        match token.lastgroup:
            case "here_string":  # PowerShell's form of a here-document.
                return token["lines"]
            case "single":
                return text[1:-1].replace("''", "'")  # Only in PowerShell can it hold a doubled quote.
            case "ansi":
                return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
            case "double":
                return self._quoted(depth)
            case "special":
                return self._expanded(text, depth)
        return text

    def _quoted(self, depth: int) -> str:
        pieces = []
        while piece := self._in_quotes.match(self._script, self._at):
            self._at = piece.end()
            pieces.append(self._expanded(piece[0], depth) if piece["special"] else piece[0])
        self._at = min(self._at + 1, len(self._script))
        return "".join(pieces)

    def _expanded(self, text: str, depth: int) -> str:
        if text.startswith("`" if self._is_powershell else "\\"):
            return "\n" if text == "`n" else text[1:].removeprefix("\n")
        if text != "$(":
            return self._variables.get(text.strip("${}"), UNKNOWN)
        if depth >= _MOST_NESTING:
            return UNKNOWN
        first = len(self.commands)
        self._subshells.append(self._at)
        self.read(depth + 1)
        inner = [command for command in self.commands[first:] if command.words]
        for command in inner:
            command.is_piped = True
        printed = inner[0].printed if len(inner) == 1 else None
        return UNKNOWN if printed is None else printed.rstrip("\n")

    def _document(self, marker: str) -> str:
        closer = re.compile(rf"^[ \t]*{re.escape(marker)}(?=\r?$|[)\"'])", re.MULTILINE)
        closing = closer.search(self._script, self._at)
        start, self._at = self._at, closing.end() if closing else len(self._script)
        return self._script[start : closing.start() if closing else None]

    def _end_of_line(self) -> int:
        end = self._script.find("\n", self._at)
        return len(self._script) if end < 0 else end
