"""De-duplicates and relates the stored lines, family by family, into the cache that queries read."""
