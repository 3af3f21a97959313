"""Nothing after a session's cutoff may change its forecast."""

from datetime import UTC, date, datetime

import polars as pl
from polars.testing import assert_frame_equal

from eventcast.assets import demo
from tests.studies import END, START, TinyStudy

DAY, CUTOFF = date(2012, 10, 11), datetime(2012, 10, 11, 13, tzinfo=UTC)  # the first day of the second fit


def test_another_future_leaves_every_earlier_forecast_as_it_was(finished, tmp_path):
    ours, other = demo.generate(START, END, effect=0.85), demo.generate(START, END, seed=1)

    def spliced(name, past):
        return pl.concat([getattr(ours, name).filter(past), getattr(other, name).filter(~past)])

    market = demo.Market(
        spliced("headlines", pl.col("published") <= CUTOFF).with_columns(
            headline=pl.when(pl.col("published") > CUTOFF).then(pl.col("headline") + " in Zembla").otherwise("headline")
        ),
        spliced("tweets", pl.col("created_at") <= CUTOFF),
        spliced("prices", pl.col("date") < DAY).filter(pl.col("date") < date(2012, 11, 20)),
    )
    changed = TinyStudy.make(tmp_path, market, models=finished.settings["models"])
    changed.run()
    query = "FROM forecasts JOIN controls USING (session, ticker, model) WHERE session {} ORDER BY ALL"
    assert_frame_equal(*(study.sql(query.format(f"<= '{DAY}'")) for study in (finished, changed)), abs_tol=1e-6)
    before, after = (study.sql(query.format("= '2012-10-12'"))["p_up"] for study in (finished, changed))
    assert (before - after).abs().max() > 0.01


def test_prices_that_end_on_friday_give_a_forecast_for_monday_and_no_trade(quick):
    quick.set(end=None).run()
    assert quick.sql("SELECT max(session) FROM forecasts").item() == date(2012, 12, 3)
    assert quick.sql("SELECT max(session) FROM trades").item() == END
    assert quick.sql("SELECT DISTINCT n FROM verdicts").item() == 84 * 4


def test_a_late_listing_has_no_return_forecast_or_trade_before_it(quick):
    listed = date(2012, 9, 4)
    quick.edit("prices.csv", lambda prices: prices.remove(pl.col("date") < listed, ticker="KSTR"))
    quick.edit("headlines.csv", lambda rows: rows.remove(pl.col("headline").str.contains("Brixel")))
    quick.set(tweets=None, models=["eventcast"]).run()
    first = {
        name: quick.sql(f"SELECT min(session) FROM {name} WHERE ticker = 'KSTR'").item()
        for name in ("returns", "forecasts", "trades")
    }
    assert first == {"returns": listed, "forecasts": date(2012, 9, 5), "trades": date(2012, 9, 5)}
    assert quick.sql("FROM forecasts WHERE ticker = 'BRXL'").height == 84
    assert "No text reaches BRXL" in (quick.folder / "reports/report.html").read_text(encoding="utf-8")


def test_a_target_that_lists_after_the_end_has_no_forecasts(quick):
    quick.edit("prices.csv", lambda prices: prices.remove(pl.col("date") < date(2012, 11, 1), ticker="KSTR"))
    quick.set(end=date(2012, 10, 26)).run()
    assert set(quick.sql("FROM forecasts")["ticker"]) == {"NRVN", "TLND", "BRXL"}
