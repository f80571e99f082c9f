"""Writes views as Parquet that BI tools read as it is."""
