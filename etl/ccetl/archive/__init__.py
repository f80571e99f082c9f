"""Works from the stored bytes alone: verify, rebuild, restore, forget and merge."""
