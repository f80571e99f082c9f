"""What a warehouse should hold, in plain Python. The state machine compares the real one with it.

Every log has a fixed script, of which the client has written some first part. So a length stands for a log's bytes.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache

from builders import Log, jsonl
from every_record import from_teammate

# Each is a session, its subagent, and a teammate with a session of its own.
TEAMS = [f"{letter * 8}-0000-4000-8000-{letter * 12}" for letter in "abc"]
AGE_LIMIT = "2026-06-03"  # The first two teams are older. Each lead is resumed a month after it began.
MASKABLE = ("heron-tulip-9", "the plum cellar")


@dataclass(frozen=True)
class Script:
    path: str
    session: str
    team: str
    data: bytes = field(repr=False)
    starts_after: int = 0  # How much of the lead's log is written before this one appears.
    old_bytes: int = 0  # How much of it is dated before the age limit.

    @property
    def is_lead(self):
        return self.path.endswith(f"/{self.team}.jsonl")

    @property
    def is_teammate(self):
        return self.session != self.team

    @property
    def opening(self):
        return self.data.index(b"\n") + 1

    def records_in(self, length):
        """The bytes of the whole records among its first `length`. One that lacks only its line end is whole."""
        return self.data.rfind(b"\n", 0, length + 1) + 1

    def without_its_old_lines(self):
        return re.sub(rb"[^\n]", b" ", self.data[: self.old_bytes]) + self.data[self.old_bytes :]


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
    _converse(lead, team, 2)
    old_bytes = len(jsonl(lead.records))
    lead.wait(days=30)
    lead.say(f"Back to {MASKABLE[1]}")
    lead.respond(f"{team}-resumed", input=7000)
    mate = Log(f"mate-{day}", cwd=lead.cwd, at=f"2026-06-0{day}T10:01:00")
    mate.say(from_teammate("team-lead", "Start"), teamName=f"crew-{day}", agentName="scout")
    _converse(mate, mate.session, 1, teamName=f"crew-{day}", agentName="scout")
    for log in (lead, agent, mate):
        data = jsonl(log.records)
        old = 0 if f"2026-06-0{day}" >= AGE_LIMIT else old_bytes if log is lead else len(data)
        yield Script(log.relative_path, log.session, team, data, 0 if log is lead else spawned, old)


SCRIPTS = [script for day, team in enumerate(TEAMS, 1) for script in _team(team, day)]


@cache
def lead_of(script):
    return next(other for other in SCRIPTS if other.team == script.team and other.is_lead)


@dataclass(frozen=True)
class Warehouse:
    """Each method returns the warehouse as it should be after that command."""

    lengths: dict = field(default_factory=dict)  # How many bytes of each script it holds.
    forgotten: frozenset = frozenset()
    aged: frozenset = frozenset()  # The sessions that were forgotten for their age.
    masked: frozenset = frozenset()
    forgotten_spawns: frozenset = frozenset()  # The teams whose lead went with the call that started the teammate.

    @property
    def sessions(self):
        return sorted({script.session for script in self.lengths})

    @property
    def gone_words(self):
        return [*self.masked, *map(canary, self.forgotten | self.aged)]

    def load(self, lengths):
        offered = {script: length for script, length in lengths.items() if self._admits(script, lengths)}
        longest = {script: max(length, self.lengths.get(script, 0)) for script, length in offered.items()}
        return replace(self, lengths=self.lengths | longest)

    def forget(self, session):
        going, rest = self._without({session})
        return replace(rest, forgotten=self.forgotten | going)

    def forget_the_old(self):
        ends = [(script, script.records_in(length)) for script, length in self.lengths.items()]
        dated = {script.session for script, end in ends if end}
        going, rest = self._without(dated - {script.session for script, end in ends if end > script.old_bytes})
        return replace(rest, aged=self.aged | going)

    def mask(self, text):
        return replace(self, masked=self.masked | {text})

    def merge(self, other):
        """It takes over what the other forgot, but for the sessions that it holds."""
        spawned_here = {script.team for script in self.lengths if _has_spawned(script.team, self.lengths)}
        return replace(
            self,
            forgotten=self.forgotten | other.forgotten.difference(self.sessions),
            aged=self.aged | other.aged.difference(self.sessions),
            masked=self.masked | other.masked,
            forgotten_spawns=self.forgotten_spawns | (other.forgotten_spawns - spawned_here),
        ).load(other.lengths)

    def can_tell_the_merge_with(self, other):
        """Not where one log would be held both whole and without its old lines."""
        return not (other.aged - self.aged).intersection(self.sessions).intersection(other.sessions)

    def _admits(self, script, lengths):
        if script.session in self.forgotten:
            return False
        if script.session in self.aged:
            return script.records_in(lengths[script]) > script.old_bytes
        if script.is_teammate and script not in self.lengths:
            is_seen_spawned = script.team in self.forgotten and _has_spawned(script.team, lengths)
            return not (is_seen_spawned or script.team in self.forgotten_spawns)
        return True

    def _without(self, sessions):
        """A teammate goes with its lead, once the lead's log is stored as far as the call that started it."""
        leads = {team for team in sessions if team not in self.aged and _has_spawned(team, self.lengths)}
        going = sessions | {script.session for script in self.lengths if script.team in leads}
        staying = {script: length for script, length in self.lengths.items() if script.session not in going}
        return going, replace(self, lengths=staying, forgotten_spawns=self.forgotten_spawns | leads)

    def _unmasked(self, script):
        return script.without_its_old_lines() if script.session in self.aged else script.data

    def bytes_of(self, script):
        data = self._unmasked(script)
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
            if length := script.records_in(self.lengths.get(script, -1)):
                teams[script.team] = (*teams.get(script.team, ()), (script, self._unmasked(script)[:length]))
        return list(teams.values())


def _has_spawned(team, lengths):
    mates = (script for script in SCRIPTS if script.team == team and script.is_teammate)
    return any(lengths.get(lead_of(mate), 0) >= mate.starts_after - 1 for mate in mates)
