import pytest

import eventcast
from eventcast.assets.reports.pages.page import Table
from eventcast.assets.reproduce import wu2018
from eventcast.assets.study import Study
from tests.live.servers import Server, github_archive


def tables(study, paper):
    result = eventcast.reproduce(paper, 1, study.folder)
    assert "What differs from the paper" in result.page.read_text(encoding="utf-8")
    blocks = [block for section in result.sections for block in section.blocks if isinstance(block, Table)]
    return {block.title: {row[0]: dict(zip(block.header, row, strict=True)) for row in block.rows} for block in blocks}


@pytest.fixture
def study(copied):
    return copied.set(training={"epochs": 2, "hidden": 4})


def test_ding_sets_published_figures_beside_ours_and_leaves_the_study_alone(study, finished):
    found = tables(study.set(market="NRVN"), "ding2015")
    assert found["The index, test days"]["eb_cnn"]["Published"] == "64.21% / .40"
    assert len(found["The index, dev days"]) == 12
    assert float(found["Single stocks, test days"]["bow_svm"]["Ours"].rstrip("%")) > 65
    assert set(found["Accuracy by stock, test days"]) == {"KSTR", "TLND", "BRXL"}
    assert study.sql("FROM forecasts ORDER BY ALL").equals(finished.sql("FROM forecasts ORDER BY ALL"))


def test_wu_shows_the_ablation_attention_and_both_remedies(study, monkeypatch):
    monkeypatch.setattr(wu2018, "WINDOWS", (4, 5))
    accuracy, ablation, profit, attention, failures = tables(study, "wu2018").values()
    assert accuracy["ch_rnn"]["Published"] == "59.15%"
    assert [len(each) for each in (accuracy, ablation, profit, attention, failures)] == [8, 3, 4, 5, 3]
    assert sum(float(row["Attention"].rstrip("%")) for row in attention.values()) == pytest.approx(100, abs=0.3)


def test_stocknet_scores_with_and_without_small_moves(study):
    (title, large), (_, every) = tables(study, "stocknet").items()
    assert 0 < int(title.split("(")[1].split()[0]) < 29 * 4
    assert float(large["eventcast"]["Ours"].rstrip("%")) > 65
    assert large.keys() == every.keys()


def test_fetch_writes_a_study_for_the_download(tmp_path):
    files = {"LICENSE": "MIT", "StockTable": "", "price/raw/AAPL.csv": "", "tweet/raw/AAPL/2014-01-02": "{}"}
    with Server(github_archive(files)) as server:
        path = eventcast.fetch("stocknet", tmp_path, server.url)
    assert Study.open(path.parent).settings.targets == ["AAPL"]
    with pytest.raises(eventcast.EventcastError, match="exists already"):
        eventcast.fetch("stocknet", tmp_path)
