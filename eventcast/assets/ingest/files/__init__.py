"""Reads headlines, tweets and prices from files as people have them."""
