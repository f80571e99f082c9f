"""What is written for others, and how a team reads it back."""
