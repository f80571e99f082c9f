"""Claude Code's status line. It runs many times a minute, so it imports only what is quick."""
