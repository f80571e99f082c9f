"""Moves new bytes from files into committed batches."""
