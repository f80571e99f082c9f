"""What a shell call did to a git repository, as far as its script and its output show. Every client uses it."""
