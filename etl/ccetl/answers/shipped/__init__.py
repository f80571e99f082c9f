"""What the money bought: the logs' commits, followed into git. It reads repositories, and stores nothing."""
