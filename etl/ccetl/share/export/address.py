"""Where exports are: a folder, or a place in a bucket. An address holds no secret, so it can be printed and kept."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from ccetl.base.errors import UsageError, Warn

_SCHEME = re.compile(r"\s*(?:(s3|gs):/+|([a-z][a-z0-9+]+)://)", re.IGNORECASE)
_BUCKET = re.compile(r"[\w.-]+", re.ASCII)
_OPTIONS = {"s3": ("endpoint_override", "region", "scheme"), "gs": ("endpoint_override", "scheme")}
_SESSION_VARIABLES = {
    "s3": ("AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_SHARED_CREDENTIALS_FILE"),
    "gs": ("GOOGLE_APPLICATION_CREDENTIALS",),
}
_FILES = {"s3": "the default profile of ~/.aws/credentials", "gs": "gcloud's default file"}
_NO_SECRETS = "Credentials do not belong in it: keep them where the cloud's own tools do, such as ~/.aws/credentials."


@dataclass(frozen=True)
class BucketAddress:
    scheme: str
    path: str  # The bucket's name, then the prefix.
    options: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return f"{self.scheme}://{self.path}{self.query}"

    @property
    def query(self) -> str:
        return f"?{urlencode(self.options, safe=':/')}" if self.options else ""

    def with_endpoint(self) -> "BucketAddress":
        """With the server that the environment names, and its region, for a job that will not have this environment.

        Amazon's own buckets get no region: pyarrow asks where each is, and the environment's may be another.
        """
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
        options = {"endpoint_override": endpoint, "region": region} | dict(self.options)
        if self.scheme != "s3" or not options["endpoint_override"]:
            return self
        return replace(self, options=_checked("s3", {name: value for name, value in options.items() if value}))


def address_of(where: str | os.PathLike[str]) -> Path | BucketAddress:
    """No message repeats a URL that was refused, since it may hold a secret."""
    text = os.fspath(where)
    if not text.strip():
        raise UsageError("The name of the exports' folder is empty.")
    if not (start := _SCHEME.match(text)):
        return Path(os.path.expanduser(text)).resolve()
    if not start[1]:
        raise UsageError(f"ccetl cannot reach {start[2]}:// addresses. Give a folder, s3://BUCKET or gs://BUCKET.")
    scheme = start[1].lower()
    path, _, query = text[start.end() :].strip().partition("?")
    steps = [step for step in path.split("/") if step]
    if not steps or not _BUCKET.fullmatch(steps[0]) or {".", ".."} & set(steps) or not path.isprintable():
        raise UsageError(f"A bucket's address is {scheme}://BUCKET/FOLDER. {_NO_SECRETS}")
    return BucketAddress(scheme, "/".join(steps), _checked(scheme, dict(parse_qsl(query, keep_blank_values=True))))


def lasting_address(where: str, warn: Warn) -> str:
    """For the nightly job, which has neither this working folder nor this environment."""
    address = address_of(where)
    if isinstance(address, Path):
        return os.path.abspath(os.path.expanduser(where))
    if unseen := [name for name in _SESSION_VARIABLES[address.scheme] if os.environ.get(name)]:
        warn(f"The nightly job will not see {' or '.join(unseen)}. It needs credentials in {_FILES[address.scheme]}.")
    return str(address.with_endpoint())


def _checked(scheme: str, options: dict[str, str]) -> tuple[tuple[str, str], ...]:
    if options.keys() - set(_OPTIONS[scheme]) or any(re.search("[@?]", value) for value in options.values()):
        raise UsageError(f"A bucket's address takes only plain {', '.join(_OPTIONS[scheme])}. {_NO_SECRETS}")
    return tuple(sorted(options.items()))
