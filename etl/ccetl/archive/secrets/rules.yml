# Kingfisher's own rules know the keys of services. This one adds a secret that only its variable's name gives away.
rules:
  - name: A password, key or token that is assigned to a variable
    id: ccetl.password-or-token
    pattern: >-
      (?:PASSWORD|PASSWD|SECRET|SECRET_KEY|TOKEN|API_KEY|ACCESS_KEY|[Pp]assword)["']?[ ]?(?:=|:|\sis)[ ]?["']?([A-Za-z0-9][A-Za-z0-9+/=_~!@#%^&*-]{9,199})(?:["'\s;,`]|\.\s|$)
    pattern_requirements:
      min_digits: 1
      min_lowercase: 1
      ignore_if_contains: [test, your, fake, mock, dummy, sample, secret, token, password, changeme, xxx, "123", "***"]
    min_entropy: 3.2
    confidence: medium
