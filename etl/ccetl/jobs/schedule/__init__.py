"""The nightly sync, as a job of the platform's own scheduler."""
