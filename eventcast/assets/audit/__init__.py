"""Tries to catch a study using the future."""
