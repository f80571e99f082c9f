"""Works from the stored bytes alone: checks them, replays them, and writes them back."""
