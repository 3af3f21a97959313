"""A folder per stage: thin assets in `assets.py`, beside the plain functions that do the work."""
