"""Dagster's UI in a real browser."""

import sys
from datetime import date

from tests import browser
from tests.operation.processes import END, START, small_study
from tests.operation.services import eventually, finished_runs, free_port, is_listening, serving

DAY = date(2012, 9, 4)


def materialize_all(page, partitions):
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_role("dialog").get_by_placeholder("ex: ").fill(partitions)
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Launch").click()
    page.get_by_role("dialog").wait_for(state="hidden")
    page.goto("about:blank")  # an open page polls the server


def test_the_ui_shows_the_graph_fills_a_day_and_backfills_in_one_run(tmp_path):
    study, port, log = small_study(tmp_path / "study", "word_list").set(tweets=None), free_port(), tmp_path / "log"
    command = [sys.executable, "-m", "eventcast", "ui", "--study", study.folder, "--port", str(port)]
    with browser.page() as page, serving(command, log):
        eventually(lambda: is_listening(port))
        page.set_default_timeout(120_000)
        page.goto(graph := f"http://127.0.0.1:{port}/asset-groups")
        for name in ("raw_headlines", "event_encoder", "forecasts", "report"):
            page.locator("foreignObject").get_by_text(name, exact=True).wait_for(state="attached")

        materialize_all(page, str(DAY))
        assert [run.is_success for run in finished_runs(study, "Backfill", 1)] == [True]
        assert study.sql("SELECT DISTINCT session FROM events").item() == DAY

        page.goto(graph)
        materialize_all(page, f"[{START}...{END}]")
        assert [run.is_success for run in finished_runs(study, "Backfill", 2)] == [True, True]

        page.goto(f"http://127.0.0.1:{port}/assets/report")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download report.html").click()
        assert download.value.path().read_bytes() == (study.folder / "reports/report.html").read_bytes()
    assert study.run().updated == []
    assert len(log.read_text().splitlines()) == 2, log.read_text()
