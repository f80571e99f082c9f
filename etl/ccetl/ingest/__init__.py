"""Finds the logs, and moves their new bytes into the store."""
