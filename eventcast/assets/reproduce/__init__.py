"""The papers' own protocols, run on a study's data."""
