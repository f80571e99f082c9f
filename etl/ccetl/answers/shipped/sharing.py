"""Takes secrets out of subjects, which come from git as well as from the logs."""

from ccetl.answers.insight.survey import Row
from ccetl.archive.secrets.copies import Finder, needles_of
from ccetl.archive.secrets.redaction import redacted_values
from ccetl.archive.secrets.scanner import hits_in, texts_in
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.model.query.database import Database


def hide_secrets_in(commits: list[Row], database: Database) -> None:
    """Those that any log shows, and those that a subject itself gives away."""
    written = {commit[name] for commit in commits for name in ("subject", "branch") if commit[name]}
    stored = StoredBytes(database.warehouse.generation())
    secrets = {text for secret in find_secrets(stored, stored.cursors.keys(), key="") for text in secret.texts}
    stored.check()  # What could not be searched must not go out.
    secrets |= {hit.written for text in written for hit in hits_in(*texts_in(text.encode(), is_json=False))}
    finder = Finder(needle for secret in secrets for needle in needles_of(secret, is_secret=True))
    hidden = redacted_values(finder, written, is_json=False, is_title=True) if secrets else {}
    for commit in commits:
        commit.update({name: hidden.get(commit[name], commit[name]) for name in ("subject", "branch")})
