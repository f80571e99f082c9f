"""Model names and their prices."""
