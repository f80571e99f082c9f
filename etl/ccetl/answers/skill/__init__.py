"""A SKILL.md that teaches Claude Code to ask ccetl."""
