"""Forecasts against the moves that followed, and the verdict on them."""
