select * from keyless.sessions
