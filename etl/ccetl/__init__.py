"""Load Claude Code's logs into Parquet, and query them with DuckDB."""
