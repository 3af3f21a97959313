"""Walk-forward checkpoints and their forecasts."""
