"""What a warehouse should hold, in plain Python. The state machine compares the real one with it.

Every log has a fixed script, of which the client has written some first part. So a length stands for a log's bytes.
"""

from dataclasses import dataclass, field, replace
from functools import cache

from builders import Log, jsonl
from every_record import from_teammate

TEAMS = ("ash", "birch", "cedar")  # Each is a session, its subagent, and a teammate with a session of its own.
MASKABLE = ("heron-tulip-9", "the plum cellar")


@dataclass(frozen=True)
class Script:
    path: str
    session: str
    team: str
    data: bytes = field(repr=False)
    starts_after: int = 0  # How much of the lead's log is written before this one appears.

    @property
    def is_lead(self):
        return self.path.endswith(f"/{self.team}.jsonl")

    @property
    def is_teammate(self):
        return self.session != self.team

    @property
    def opening(self):
        return self.data.index(b"\n") + 1


def canary(session):
    """A word that only this session's logs hold."""
    return f"canary-in-{session}."


def _converse(log, name, rounds, **fields):
    for number in range(rounds):
        log.say(f"{canary(log.session)} Count the 梨 in {MASKABLE[number % 2]}", **fields)
        log.call(f"{name}-t{number}")
        log.answer(f"{name}-t{number}", f"{MASKABLE[0]} has {number}")
        log.respond(f"{name}-m{number}", input=100 + number, output=len(name), read=1000 * number)


def _team(team, day):
    lead = Log(team, cwd=f"/work/{team}", at=f"2026-06-0{day}T10:00:00")
    lead.say(f"{canary(team)} Go")
    lead.call(f"{team}-agent", "Agent", prompt="Pears")
    lead.call(f"{team}-spawn", "Agent", prompt="Plums", name="scout")
    receipt = {"status": "teammate_spawned", "name": "scout", "team_name": f"crew-{day}"}
    lead.answer(f"{team}-spawn", "Spawned.", toolUseResult=receipt)
    spawned = len(jsonl(lead.records))
    agent = lead.subagent(f"a{day}")
    _converse(agent, f"{team}-a", 1)
    lead.answer(f"{team}-agent", "Three", toolUseResult={"status": "completed", "agentId": agent.agent})
    _converse(lead, team, 3)
    mate = Log(f"mate-{day}", cwd=lead.cwd, at=f"2026-06-0{day}T10:01:00")
    mate.say(from_teammate("team-lead", "Start"), teamName=f"crew-{day}", agentName="scout")
    _converse(mate, mate.session, 1, teamName=f"crew-{day}", agentName="scout")
    return [
        Script(log.relative_path, log.session, team, jsonl(log.records), 0 if log is lead else spawned)
        for log in (lead, agent, mate)
    ]


SCRIPTS = [script for day, team in enumerate(TEAMS, 1) for script in _team(team, day)]


@cache
def lead_of(script):
    return next(other for other in SCRIPTS if other.team == script.team and other.is_lead)


@dataclass(frozen=True)
class Warehouse:
    """Each method returns the warehouse as it should be after that command."""

    lengths: dict = field(default_factory=dict)  # How many bytes of each script it holds.
    forgotten: frozenset = frozenset()
    masked: frozenset = frozenset()

    @property
    def sessions(self):
        return sorted({script.session for script, length in self.lengths.items() if length >= script.opening})

    @property
    def gone_words(self):
        return [*self.masked, *map(canary, self.forgotten)]

    def load(self, lengths):
        offered = {script: length for script, length in lengths.items() if script.session not in self.forgotten}
        longest = {script: max(length, self.lengths.get(script, 0)) for script, length in offered.items()}
        return replace(self, lengths=self.lengths | longest)

    def forget(self, session):
        """A teammate goes with its lead, once the lead's log is stored as far as the call that started it."""
        mates = [
            script.session
            for script in self.lengths
            if script.is_teammate
            and script.team == session
            and self.lengths.get(lead_of(script), 0) >= script.starts_after - 1
        ]
        going = {session, *mates}
        staying = {script: length for script, length in self.lengths.items() if script.session not in going}
        return replace(self, lengths=staying, forgotten=self.forgotten | going)

    def mask(self, text):
        return replace(self, masked=self.masked | {text})

    def merge(self, other):
        return self.load(other.lengths)

    def take_in(self, backup):
        return self.load(backup.lengths)

    def bytes_of(self, script):
        data = script.data
        for text in self.masked:
            data = data.replace(text.encode(), b"*" * len(text))
        return data[: self.lengths[script]]

    def fits(self, script, data):
        """Whether `data` is a start of that log. In an unfinished line, a text to be masked may still be unclear."""
        wanted = self.bytes_of(script)[: len(data)]
        whole = wanted.rfind(b"\n") + 1
        unfinished = zip(data[whole:], wanted[whole:], script.data[whole:], strict=False)
        return (
            len(data) == len(wanted)
            and data[:whole] == wanted[:whole]
            and all(byte in allowed for byte, *allowed in unfinished)
        )

    def teams(self):
        """The whole records of each team's logs. No counting rule relates two teams."""
        teams = {}
        for script in SCRIPTS:
            # A last record that lacks only its line end is whole.
            if length := script.data.rfind(b"\n", 0, self.lengths.get(script, -1) + 1) + 1:
                teams[script.team] = (*teams.get(script.team, ()), (script, length))
        return list(teams.values())
