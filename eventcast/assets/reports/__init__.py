"""Forecasts to trades, verdicts and the report."""
