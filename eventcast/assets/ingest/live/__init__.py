"""Services that are asked for new text and prices. Each collects into a folder of Parquet files."""
