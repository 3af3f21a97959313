"""Writes a commented `eventcast.toml`, with dates and targets taken from the user's files if any are given."""

import json
from datetime import date, timedelta
from pathlib import Path

from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.units import name_of
from eventcast.assets.settings import Settings
from eventcast.assets.settings_file import NAME
from eventcast.assets.survey import Survey
from eventcast.errors import EventcastError

TEST_SHARE = 0.3
TEMPLATE = """\
start = {start}
end = {end}  # leave out to keep going every day
test_from = {test_from}  # forecasts from here on are out of sample
targets = {targets}
{market}  # sees all text; other targets see the text that names them
{companies}  # columns: ticker,names
exchange = "XNYS"  # the calendar; London is "XLON"
cutoff = "09:00"  # exchange time, before the open
label = "open_to_close"  # or "close_to_close", the papers' label
models = {models}  # the first one makes the morning forecast
seed = 0

# A path is a file, a folder or a glob. Stamps that carry no zone need timezone = "America/New_York" or the like.
# In place of a path: feed = "https://..." for headlines, source = "x" for tweets, source = "yahoo" for prices.
{sources}
"""
EXAMPLE_DAYS = {date(2006, 10, 20), date(2013, 11, 21)}
EXAMPLE = Survey(
    sources=[("headlines", Path("headlines.csv")), ("prices", Path("prices/*.csv"))],
    text_days=EXAMPLE_DAYS,
    price_days=EXAMPLE_DAYS,
    tickers={"SPY"},
)


def write_template(folder: Path, files: list[Path], options: ReadOptions) -> Path:
    path = folder / NAME
    if folder.is_file():
        raise EventcastError(f"{folder} is a file. Name the new study's folder first, then the files.")
    if path.exists():
        raise EventcastError(f"{path} exists already. Edit it, or choose another folder.")
    text = _filled(Survey.of(files, options) if files else EXAMPLE, folder, options)
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def _filled(survey: Survey, folder: Path, options: ReadOptions) -> str:
    def spelt(path: Path) -> str:
        return _toml(name_of(path, folder))

    start, end = survey.shared_span()
    how = "".join(f"\n{key} = {_toml(value)}" for key, value in options.model_dump(exclude_defaults=True).items())
    return TEMPLATE.format(
        start=start,
        end=end,
        test_from=end - timedelta(round((end - start).days * TEST_SHARE)),
        targets=_toml(sorted(survey.tickers)),
        market=f"market = {_toml(survey.market)}" if survey.market else '# market = "SPY"',
        companies=f"companies = {spelt(survey.companies)}" if survey.companies else '# companies = "companies.csv"',
        models=_toml(Settings.model_fields["models"].default),
        sources="\n\n".join(f"[[{kind}]]\npath = {spelt(path)}{how}" for kind, path in survey.sources),
    )


def _toml(value: object) -> str:
    """JSON's strings, lists and booleans are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
