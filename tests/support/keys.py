"""Invented secrets. They are made when the tests run, so that no scanner finds one in the repository."""

import base64
import json
import random
import string
import zlib

LETTERS = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def invent(seed=0):
    """By kind: the words that go before it, and the secret."""
    chance = random.Random(seed)

    def some(count, alphabet=LETTERS):
        return "".join(chance.choices(alphabet, k=count))

    def checked(prefix):
        body = some(30)
        crc, digits = zlib.crc32(body.encode()), string.digits + string.ascii_uppercase + string.ascii_lowercase
        return prefix + body + "".join(digits[crc // 62**place % 62] for place in range(5, -1, -1))

    def packed(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    fence = "-----{} RSA PRIVATE " + "KEY-----"
    return {
        "Anthropic": ("", "sk-ant-" + f"api03-{some(93)}AA"),
        "Anthropic admin": ("", "sk-ant-" + f"admin01-{some(93)}AA"),
        "Claude login": ("", "sk-ant-" + f"oat01-{some(93, LETTERS + '_-')}AA"),
        "Claude login, to refresh": ('{"claudeAiOauth":{"refreshToken":"', "sk-ant-" + f"ort01-{some(93)}AA"),
        "Codex login, to refresh": ('{"tokens": {"refresh_token": "', "rt" + f"_{some(43)}.{some(43)}"),
        "MCP server's token": ('{"mcpOAuth":{"orchard":{"accessToken":"', f"7{some(39)}"),
        "MCP server's client secret": ('{"client_secret": "', f"7{some(47)}"),
        "OpenAI": ("", "sk-" + f"proj-{some(74)}T3Blbk" + f"FJ{some(74)}"),
        "OpenRouter": ("", "sk-or-" + f"v1-{some(64, HEX)}"),
        "GitHub": ("", checked("ghp" + "_")),
        "GitHub OAuth": ("", checked("gho" + "_")),
        "GitHub fine-grained": ("", "github" + f"_pat_11{some(20)}_{some(59)}"),
        "GitLab": ("", "glpat" + f"-{some(20)}"),
        "AWS": ("aws_secret_access_key = ", some(40)),
        "Google": ("", "AIza" + f"Sy{some(33)}"),
        "Slack": ("", "xoxb" + f"-{some(12, '123456789')}-{some(13, '123456789')}-{some(24)}"),
        "Slack webhook": (
            "",
            "https://hooks.slack.com/" + f"services/T{some(10).upper()}/B{some(10).upper()}/{some(24)}",
        ),
        "Stripe": ("", "sk_" + f"live_{some(99)}"),
        "SendGrid": ("", "SG" + f".{some(22)}.{some(43)}"),
        "npm": ("", checked("npm" + "_")),
        "PyPI": ("", "pypi-" + f"AgEIcHlwaS5vcmc{some(150)}"),
        "Hugging Face": ("", "hf" + f"_{some(34, string.ascii_letters)}"),
        "Groq": ("", "gsk" + f"_{some(52)}"),
        "DigitalOcean": ("", "dop" + f"_v1_{some(64, HEX)}"),
        "Databricks": ("", "dapi" + some(32, HEX)),
        "Linear": ("", "lin" + f"_api_{some(40)}"),
        "JWT": ("", f"{packed({'alg': 'HS256', 'typ': 'JWT'})}.{packed({'sub': some(12), 'iat': 17})}.{some(43)}"),
        "Private key": ("", "\n".join([fence.format("BEGIN"), *(some(64) for _ in range(12)), fence.format("END")])),
        "Bearer token": ("curl https://api.orchard.io -H 'Authorization: Bearer ", some(40)),
        "Password in a URL": ("postgres://app:", f"{some(14)}7"),
        "Password in .env": ("DB_PASSWORD=", f"q{some(14)}7"),
    }


def in_use(kind, before, secret):
    if before.startswith("{"):
        return before + secret + '"' + "}" * before.count("{")
    return before + secret + {"Bearer token": "'", "Password in a URL": "@db.orchard.io/trees"}.get(kind, "")


KEY = invent()["Anthropic"][1]
PRIVATE_KEY = invent()["Private key"][1]
