import json
import logging
import traceback
from datetime import date

import pytest

from eventcast.assets.reports.live.webhook import post
from eventcast.errors import EventcastError
from tests.live.servers import Server


@pytest.fixture
def hook():
    with Server() as server:
        yield server


def test_the_payload_arrives_as_json_despite_a_brief_outage(hook):
    hook.fail(503, times=2)
    post(hook.url, {"session": date(2015, 7, 6), "p_up": 0.61, "mcc": float("nan")})
    assert json.loads(hook.requests[-1].body) == {"session": "2015-07-06", "p_up": 0.61, "mcc": None}
    assert hook.waits == [2, 4]


@pytest.mark.parametrize(("how", "tries"), [(429, 3), ("hang", 3), (404, 1), (302, 1)])
def test_tries_are_bounded_and_the_url_stays_secret(hook, caplog, how, tries):
    caplog.set_level(logging.DEBUG)
    hook.fail(how)
    url = f"{hook.url}/hush"
    with pytest.raises(EventcastError, match=r"^webhook: ") as failure:
        post(url, {})
    assert len(hook.requests) == tries
    assert "hush" not in caplog.text + "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize("url", ["hush", "", "http://127.0.0.1:hush/"])
def test_a_malformed_url_is_refused_unseen(url):
    with pytest.raises(EventcastError, match=r"^webhook: the URL is not a valid http or https one\.$"):
        post(url, {})
