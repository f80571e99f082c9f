"""What a string from the logs must look like to leave the machine without text, and what stands in for the rest."""
