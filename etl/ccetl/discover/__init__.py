"""Finds the files to load, and reads what their paths say."""
