"""Forecasts as simulated trades, and what those earned."""
