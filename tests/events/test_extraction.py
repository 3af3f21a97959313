import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcast.assets.events.extraction import extract, prepare

CASES = {
    "Kestrel Air sues Tolland Steel": [("Kestrel Air", "sues", "Tolland Steel")],
    "Norvane Labs beats profit forecasts": [("Norvane Labs", "beats", "profit forecasts")],
    "RPT-UPDATE 2-Brava Foods recalls frozen pies": [("Brava Foods", "recalls", "frozen pies")],
    "Halcyon Bank to buy Merton Trust": [("Halcyon Bank", "to buy", "Merton Trust")],
    "Tolland Steel didn't reach its target": [("Tolland Steel", "didn't reach", "its target")],
    "Tolland Steel profit up 12 percent": [("Tolland Steel profit", "up", "12 percent")],
    "Brava Foods wins contract; shares rise": [("Brava Foods", "wins", "contract"), ("shares", "rise", "")],
    "Halcyon Bank closes branches: report": [("Halcyon Bank", "closes", "branches")],
    "Feature-phone makers cut prices": [("Feature-phone makers", "cut", "prices")],
    "REG-Halcyon Income Fund: Net Asset Value(s)": [],
}


@pytest.fixture(scope="module", params=["tagger", "reverb"])
def extractor(request):
    prepare(request.param)
    return request.param


@pytest.mark.parametrize("headline", CASES)
def test_events_come_in_the_headlines_own_words(extractor, headline):
    assert extract([headline], extractor) == [CASES[headline]]


def test_title_case_gives_the_same_events(extractor):
    assert extract(["Kestrel Air Cuts Ticket Prices"], extractor) == [[("Kestrel Air", "Cuts", "Ticket Prices")]]


def test_what_is_said_is_an_event_too(extractor):
    [[saying, said]] = extract(["Brava Foods says regulators approved the merger"], extractor)
    assert saying[:2] == ("Brava Foods", "says")
    assert said == ("regulators", "approved", "the merger")


def test_a_second_verb_shares_the_actor(extractor):
    assert extract(["Halcyon Bank sells its card unit, raises dividend"], extractor) == [
        [("Halcyon Bank", "sells", "its card unit"), ("Halcyon Bank", "raises", "dividend")]
    ]


def test_a_curly_apostrophe_keeps_negation_in_the_action(extractor):
    [[event]] = extract(["Kestrel Air won\u2019t raise fares"], extractor)
    assert event.action == "won\u2019t raise"


def test_events_do_not_depend_on_the_batch(extractor):
    headlines = [*CASES, "", "word " * 400, *CASES]
    assert extract(headlines, extractor) == [extract([each], extractor)[0] for each in headlines]


def test_lines_without_a_clause_have_no_events(extractor):
    assert extract(["", " \t", "UPDATE 1-", "-", "rises", "x" * 2000], extractor) == [[]] * 6
    assert extract([], extractor) == []


def test_a_very_long_line_is_read_from_its_start(extractor):
    [events] = extract(["Brava Foods wins contract; " * 75], extractor)
    assert events[0] == ("Brava Foods", "wins", "contract")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["Acme", "buys", "to", "up", ";", "-", "n't", "says"])))
def test_any_text_gives_only_its_own_words(extractor, pieces):
    text = " ".join(pieces)
    for event in extract([text], extractor)[0]:
        assert event.actor
        assert event.action
        assert all(part in " ".join(text.split()) for part in event)


def test_the_tagger_starts_without_spacy_or_torch():
    script = (
        "import sys; from eventcast.assets.events.extraction import extract;"
        "extract(['Shares rise'], 'tagger'); print({'spacy', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
