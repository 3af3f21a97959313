"""Fetches spaCy's small English model, which pip cannot install, into the user's cache."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
import requests
from filelock import FileLock
from rattler import Channel, package_streaming

from eventcast.errors import EventcastError

MODEL = "en_core_web_sm-3.8.0"
PACKAGE = f"spacy-model-{MODEL}-pyhd8ed1ab_0.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
URL = f"{Channel('conda-forge').base_url}noarch/{PACKAGE}"
CACHE = Path(pooch.os_cache("eventcast"))


def parser_folder() -> Path:
    """The model's folder, downloaded on first use. It is either whole or absent."""
    folder = CACHE / MODEL
    if not folder.exists():
        try:
            _install(folder)
        except requests.RequestException as error:
            raise EventcastError(
                f"Could not download {MODEL} from {URL} ({type(error).__name__}). "
                'Check the connection, or use the "tagger" extractor, which needs no download.'
            ) from error
        except ValueError as error:
            raise EventcastError(f"The download of {URL} does not match its checksum. Try again.") from error
        except OSError as error:
            raise EventcastError(f"Could not write {folder}: {error.strerror}. Make room or allow it.") from error
    return folder


def _install(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as scratch:
        if folder.exists():  # another process finished while this one waited
            return
        package = pooch.retrieve(URL, f"sha256:{SHA256}", fname=PACKAGE, path=scratch)
        package_streaming.extract(package, Path(scratch, "package"))
        Path(scratch, "package", "site-packages", "en_core_web_sm", MODEL).rename(folder)
