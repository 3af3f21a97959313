import pytest

from tests.studies import TinyStudy


def pytest_collection_modifyitems(items):
    """Tests that wait on servers go first, so that the others use the cores meanwhile."""
    items.sort(key=lambda item: item.path.parent.name != "operation")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small study with headlines, tweets and both papers' networks, run once. Read it; change only a copy."""
    study = TinyStudy.make(tmp_path_factory.mktemp("finished"), models=["eb_cnn", "ch_rnn", "eventcast"])
    study.run()
    return study


@pytest.fixture
def copied(finished, tmp_path):
    return finished.copy(tmp_path / "copy")


@pytest.fixture
def quick(tmp_path):
    """A small study that has not run, and whose model needs no network."""
    return TinyStudy.make(tmp_path / "quick")
