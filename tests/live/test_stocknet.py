import pytest

from eventcast.assets.ingest.stocknet import download
from eventcast.errors import EventcastError
from tests.live.servers import Server, github_archive

KEPT = {
    "LICENSE": "MIT",
    "StockTable": "Sector\tSymbol\tCompany",
    "price/raw/AAPL.csv": "Date,Open",
    "tweet/raw/AAPL/2014-01-01": "{}",
}
ARCHIVE = github_archive(KEPT | {"README.md": "", "tweet/preprocessed/AAPL/2014-01-01": "{}"})


def test_only_the_raw_data_is_kept_and_it_is_fetched_once(tmp_path):
    with Server(ARCHIVE) as github:
        github.fail("cut", times=1)
        download(tmp_path / "study/data", github.url)
        download(tmp_path / "study/data", github.url)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.relative_to(tmp_path / "study/data").as_posix(): path.read_text() for path in files} == KEPT
    assert len(github.requests) == 2


@pytest.mark.parametrize(
    ("body", "how", "reason"),
    [
        (ARCHIVE, 404, "answered 404"),
        (ARCHIVE, "cut", "no whole answer"),
        (ARCHIVE[: len(ARCHIVE) // 2], None, "ended before"),
        (b"<html>Sign in to the network</html>", None, "not a gzip file"),
        (github_archive({"LICENSE": "MIT"}), None, "lacks StockTable, price/raw, tweet/raw"),
        (github_archive(KEPT | {"price/raw/../../../../outside": ""}), None, "outside the destination"),
    ],
    ids=["missing", "cut", "damaged", "page", "incomplete", "escaping"],
)
def test_a_bad_download_leaves_nothing(tmp_path, body, how, reason):
    with Server(body) as github:
        github.fail(how)
        with pytest.raises(EventcastError, match=reason):
            download(tmp_path / "data", github.url)
    assert not list(tmp_path.iterdir())


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with Server(ARCHIVE) as github, pytest.raises(EventcastError, match="holds something else"):
        download(tmp_path, github.url)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
