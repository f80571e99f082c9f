"""Turns a file's bytes into rows. Nothing outside this package knows the log format."""
