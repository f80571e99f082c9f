"""What the stored lines mean: they are resolved, priced and queried here."""
