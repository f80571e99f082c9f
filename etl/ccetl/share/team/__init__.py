"""Reads a team's exports as one warehouse."""
