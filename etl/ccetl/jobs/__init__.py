"""What calls several of the other groups in order."""
