"""Finding an earlier conversation, reading it, and going on with it."""
