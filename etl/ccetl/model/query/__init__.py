"""Puts the SQL library over the stored tables."""
