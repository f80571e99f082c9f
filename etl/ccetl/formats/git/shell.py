"""Splits a shell script into its simple commands, so that a command can be told from text that only mentions it.

It does not need the script's structure, so this is a small tokenizer and no parser. A grammar in C would have to be
trusted with any text that a log holds, in the process that loads it.
"""

import re
from dataclasses import dataclass, field

UNKNOWN = "\0"  # Stands in a word for what only running the script would show.
_MOST_NESTING = 8
_LONGEST_VARIABLE = 2000  # Doubling a variable again and again would otherwise fill the memory.
_TOKEN = re.compile(
    r"""(?P<space>   (?:[ \t\r]|\\\r?\n)+ )
      | (?P<heredoc> <<-?[ \t]*\\?['"]?(?P<marker>[\w.-]+)['"]? )
      | (?P<redirect> \d?(?:<<<|>>|>&|&>>?|<&|>\|?|<) )
      | (?P<end>     \n | && | \|\| | \|&? | [;&()] )
      | (?P<here_string> @(?P<quote>['"])\r?\n(?P<lines>.*?)(?:\r?\n(?P=quote)@|\Z) )
      | (?P<single>  '[^']*'? )
      | (?P<ansi>    \$'(?:[^'\\]|\\.)*+'? )
      | (?P<double>  " )
      | (?P<special> \\.? | \$\( | \$\{[^}]*\}? | \$\w+ | `[^`]*`? )
      | (?P<plain>   [^\s;&|()<>'"\\$`]+ | . )""",
    re.VERBOSE | re.DOTALL,
)
_IN_QUOTES = re.compile(r"""(?P<special> \\["\\$`\n] | \$\( | \$\{[^}]*\}? | \$\w+ ) | [^"\\$]+ | [\\$]""", re.VERBOSE)
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    stdin: str | None = None  # From a here-document.
    piped_from: "Command | None" = None
    output_file: str | None = None
    is_piped: bool = False  # Its output goes to another command.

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


def commands_in(script: str) -> list[Command]:
    """In the order in which they would run, with those inside `$(...)` before the command that holds them."""
    reader = _Reader(script)
    reader.read(depth=0)
    return [command for command in reader.commands if command.words]


class _Reader:
    def __init__(self, script: str) -> None:
        self.commands: list[Command] = []
        self._script, self._at = script, 0
        self._variables: dict[str, str] = {}

    def read(self, depth: int) -> None:
        """Up to the end of the script, or to the `)` that closes a substitution."""
        command, word, redirect, open_groups = Command(), list[str](), "", 0
        documents: list[tuple[str, Command]] = []
        while True:
            token = _TOKEN.match(self._script, self._at)
            kind, text = (token.lastgroup, token[0]) if token else ("end", "")
            self._at += len(text)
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
                command.is_piped = text in ("|", "|&")
                self.commands.append(command)
                command = Command(piped_from=command if command.is_piped else None)
                if text == "\n":
                    for marker, receiver in documents:
                        receiver.stdin = self._document(marker)
                    documents = []
                open_groups += (text == "(") - (text == ")")
                if not text or (depth and open_groups < 0):
                    return

    def _add_word(self, command: Command, word: str, redirect: str) -> None:
        if redirect == "<<<":
            command.stdin = word
        elif redirect in (">", ">>", ">|", "1>", "&>", "&>>"):
            command.output_file = word
        elif not redirect and not command.words and (assigned := _ASSIGNMENT.fullmatch(word)):
            self._variables[assigned[1]] = assigned[2][:_LONGEST_VARIABLE]
        elif not redirect:
            command.words.append(word)

    def _piece_of_word(self, token: re.Match[str], depth: int) -> str:
        text = token[0]
        match token.lastgroup:
            case "here_string":  # PowerShell's form of a here-document.
                return token["lines"]
            case "single":
                return text[1:-1]
            case "ansi":
                return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
            case "double":
                return self._quoted(depth)
            case "special":
                return self._expanded(text, depth)
        return text

    def _quoted(self, depth: int) -> str:
        pieces = []
        while piece := _IN_QUOTES.match(self._script, self._at):
            self._at = piece.end()
            pieces.append(self._expanded(piece[0], depth) if piece["special"] else piece[0])
        self._at = min(self._at + 1, len(self._script))
        return "".join(pieces)

    def _expanded(self, text: str, depth: int) -> str:
        if text.startswith("\\"):
            return text[1:].removeprefix("\n")
        if text != "$(":
            return self._variables.get(text.strip("${}"), UNKNOWN)
        if depth >= _MOST_NESTING:
            return UNKNOWN
        first = len(self.commands)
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
