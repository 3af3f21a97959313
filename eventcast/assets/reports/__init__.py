"""Forecasts to trades, verdicts and the report.

`scoring` and `trading` work out the figures, and `summary` and `caveats` put them in words. `report` sets those in
`sections`, which are made of the blocks in `pages`. `live` turns the latest forecast into advice.
"""
