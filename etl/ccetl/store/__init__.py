"""The warehouse on disk: generations of Parquet parts, committed by markers."""
