"""The models: arrays and frames in, arrays out. No Dagster, no DuckDB, no files."""
