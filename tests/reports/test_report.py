import json
import re
from datetime import UTC, datetime
from html import unescape

import polars as pl
import pytest

from eventcast.assets.reports.pages.tables import table
from eventcast.assets.reports.report import render_report
from eventcast.assets.reports.wording import percent
from tests import browser
from tests.reports.market import forecast, market, study, with_stale_opens

HOSTILE = "</script><script>window.ran = true</script><img src=x onerror='window.ran = true'>'; --"
MARKED_UP = "<B>BOLD</B>"
FEED = "https://user:SECRET@news.invalid/rss?key=SECRET&mail=a@SECRET"
NOW = datetime(2011, 1, 3, 14, tzinfo=UTC)


def words(html):
    """The page between its styles and its libraries."""
    return unescape(html[html.index("<body>") : html.index("</main>")])


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    prices = with_stale_opens(market(300, ["A", MARKED_UP, "^GSPC"]), "^GSPC")
    rows = pl.concat([forecast(prices, "skilled", 0.75), forecast(prices, "up").with_columns(p_up=1.0)])
    own = rows.filter(model="skilled", ticker="A")
    keys = own["session", "ticker", "model"]
    tried = [{"seed": 0, "training": {"hidden": size}, "postgres": f"SECRET{size}"} for size in (16, 32)]
    tables = {
        "mentions": own["session", "ticker"].head(280),
        "tweets": prices.filter(ticker="^GSPC")["session", "ticker"],
        "dev_forecasts": own["session", "ticker", "model", "p_up"].head(50),
        "explanations": keys.tail(1).with_columns(text=pl.lit(HOSTILE), known_at=NOW, effect=0.031),
        # Live forecasts that were all wrong, unlike the backtest's.
        "ledger": own.tail(20).select(*keys.columns, made_at=NOW, p_up=(pl.col("open_to_close") < 0) * 1.0),
        "sources": pl.DataFrame([{"source": FEED, "digest": "c0ffee", "rows": 1234, "rejected": 1}]),
        "rejected_rows": pl.DataFrame([{"file": FEED, "line": 7, "reason": "no time stamp"}]),
        "trials": pl.DataFrame(
            {"model": "skilled", "trial": ["a", "b"], "settings": [json.dumps(trial) for trial in tried]}
        ),
    }
    secrets = {"postgres": "postgresql://SECRET", "scheduler": "tcp://SECRET", "headlines": [{"feed": FEED}]}
    made = study(tmp_path_factory.mktemp("study"), rows, tables, title=HOSTILE, **secrets)
    return render_report(*made, ["This market is generated."])


@pytest.mark.parametrize(
    "phrase",
    [
        "This market is generated.",
        "same call on every scored day: up.",
        f"No text reaches {MARKED_UP}",
        "For 20 of 600 forecasts the day had no text",
        "^GSPC's open repeats the previous close",
        "Use SPY in its place",
        "The dev days choose",
        "1,234 rows imported, 1 rejected",
        "no time stamp",
        "c0ffee",
        ">training.hidden = 32<",
        "https://news.invalid/rss<",
        f">{pl.__version__}<",
    ],
)
def test_the_report_says(html, phrase):
    assert phrase in words(html)


def test_no_profit_is_plotted_for_the_dev_days_which_a_fit_has_seen(html):
    plots = [
        json.loads(plot) for plot in re.findall(r'application/json">(.*?)</script>', html[: html.index("</main>")])
    ]
    sweeps = [plot["data"] for plot in plots if "probability to trade" in plot["layout"]["xaxis"]["title"]["text"]]
    assert [[line["name"] for line in lines] for lines in sweeps] == [["test days"]] * 2


def test_the_report_holds_no_secret(html):
    assert "SECRET" not in words(html)


@pytest.mark.parametrize(
    ("rows", "phrase"),
    [
        (forecast(market(5)).clear(), "It has no scored forecasts"),
        (forecast(market(1)).with_columns(close=pl.lit(None, pl.Float64)), "no scored day yet"),
        (forecast(market(1)), "too few days for an interval"),
        (forecast(market(80)).with_columns(p_up=0.52), "It made no trades"),
        (
            with_stale_opens(forecast(market(80)), "SPY"),
            "No forecast has an open that could have been traded",
        ),
        (forecast(market(4, [f"S{stock}" for stock in range(500)])), "The first 40 of 500"),
    ],
)
def test_a_report_is_made_from_whatever_there_is(tmp_path, rows, phrase):
    made = study(tmp_path, rows, targets=["SPY"], models=["model", "other"], trading={"threshold": 0.6})
    page = words(render_report(*made, []))
    assert phrase in page
    assert "nan" not in page.lower()


def test_a_frame_becomes_a_table_of_text():
    frame = pl.DataFrame({"Right": [0.512, float("nan")], "Rows": [1200, None], "Passed": [True, False]})
    assert table(frame, {"Right": percent}).rows == [["51.2%", "1,200", "yes"], ["\N{EN DASH}"] * 2 + ["no"]]


def test_the_report_works_in_a_browser_without_a_network(html, tmp_path):
    file = tmp_path / "report.html"
    file.write_text(html, encoding="utf-8")
    faults, requests = [], []
    with browser.page(offline=True, viewport={"width": 1280, "height": 800}) as page:
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())

        headline = page.locator(".banner strong:visible")
        assert headline.inner_text() == "A tradable edge that survived costs"
        assert headline.bounding_box()["y"] < 400
        for plot in page.locator(".plot:visible").all():
            plot.scroll_into_view_if_needed()
            plot.locator(".trace").first.wait_for(state="attached")
        page.locator(".plot:visible").first.hover()
        assert "always-up" in page.locator(".hoverlayer .legend").text_content()

        assert page.locator("h1").inner_text() == HOSTILE
        assert page.get_by_role("cell", name=HOSTILE).count() == 1
        assert page.locator(".xtick text", has_text=MARKED_UP).count() == 1
        assert page.evaluate("window.ran") is None

        live = page.locator("section", has_text="The ledger holds 20").locator("tbody tr").first
        _, move, right_live, backtest, *_ = live.locator("td").all_inner_texts()
        assert (move, right_live) == ("open to close", "0.0%")
        assert float(backtest.rstrip("%")) == pytest.approx(75, abs=5)

        page.set_viewport_size({"width": 375, "height": 700})
        page.select_option("nav select", "up")
        assert headline.inner_text() == "No edge"
        page.wait_for_function("() => document.documentElement.scrollWidth <= 375")
    assert faults == []
    assert requests == [file.as_uri()]
