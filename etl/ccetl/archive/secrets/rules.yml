# Kingfisher's own rules know the keys of services. These add the clients' own logins, and secrets that only a name gives away.
rules:
  - name: A password, key or token that is assigned to a variable
    id: ccetl.password-or-token
    pattern: >-
      (?:PASSWORD|PASSWD|SECRET|SECRET_KEY|TOKEN|API_KEY|ACCESS_KEY|secret_access_key|[Pp]assword)["']?[ ]?(?:=|:|\sis)[ ]?["']?([A-Za-z0-9][A-Za-z0-9+/=_~!@#%^&*-]{9,199})(?:["'\s;,`]|\.["'\s]|\.?$)
    pattern_requirements:
      min_digits: 1
      min_lowercase: 1
      ignore_if_contains: [test, your, fake, mock, dummy, sample, secret, token, password, changeme, xxx, "123", "***"]
    min_entropy: 3.2
    confidence: medium

  - name: A token of a Claude subscription or of claude.ai, such as sk-ant-oat01-, sk-ant-ort01- or sk-ant-sid01-
    id: ccetl.claude-login-token
    pattern: >-
      \b(sk-ant-(?:oat|ort|sid)[0-9]{2}-[A-Za-z0-9_-]{32,})
    min_entropy: 3.5
    confidence: medium

  - name: The refresh token in Codex's auth.json
    id: ccetl.codex-refresh-token
    pattern: >-
      \b(rt[_.][A-Za-z0-9_.-]{60,}[A-Za-z0-9_-])
    pattern_requirements:
      min_digits: 1
      min_uppercase: 1
    min_entropy: 4.5
    confidence: medium

  - name: An OAuth token or client secret, as both clients keep them for logins and for MCP servers
    id: ccetl.oauth-token
    pattern: >-
      \b(?:(?:access|refresh|id)(?:Token|_token)|client(?:Secret|_secret)|bearer_token)["']?[ ]?[:=][ ]?["']([A-Za-z0-9][A-Za-z0-9+/=_~.:-]{19,})["']
    pattern_requirements:
      min_digits: 1
      ignore_if_contains: [your, fake, mock, dummy, sample, secret, token, changeme, xxx]
    min_entropy: 3.5
    confidence: medium
