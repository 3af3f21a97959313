import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from eventcast.assets.events import parser_model
from eventcast.errors import EventcastError


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A loopback server with a one-file model, and an empty cache."""
    package = tmp_path / "model.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        entry = tarfile.TarInfo(f"site-packages/en_core_web_sm/{parser_model.MODEL}/meta.json")
        entry.size = 2
        archive.addfile(entry, io.BytesIO(b"{}"))
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setattr(parser_model, "PACKAGE", package.name)
    monkeypatch.setattr(parser_model, "URL", f"http://127.0.0.1:{server.server_port}/{package.name}")
    monkeypatch.setattr(parser_model, "SHA256", hashlib.sha256(package.read_bytes()).hexdigest())
    monkeypatch.setattr(parser_model, "CACHE", tmp_path / "cache")
    yield package
    server.shutdown()
    server.server_close()


def test_the_model_is_downloaded_once(channel):
    folder = parser_model.parser_folder()
    channel.unlink()
    assert parser_model.parser_folder() == folder
    assert (folder / "meta.json").read_text() == "{}"


def test_a_tampered_download_leaves_nothing_behind(channel):
    channel.write_bytes(channel.read_bytes() + b"!")
    with pytest.raises(EventcastError, match="checksum"):
        parser_model.parser_folder()
    assert not [path for path in parser_model.CACHE.iterdir() if path.is_dir()]


def test_a_failed_download_names_the_way_out(channel):
    channel.unlink()
    with pytest.raises(EventcastError, match=r'Could not download .* "tagger"'):
        parser_model.parser_folder()
