"""Finds keys, tokens and passwords in what is stored, and keeps them out of what is written for others."""
