"""Ding and others 2015: ReVerb's candidates, kept where the dependency parse agrees."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from eventcast.assets.events.event import Event
from eventcast.assets.events.headline import Headline
from eventcast.assets.events.parser_model import parser_folder
from eventcast.assets.events.sentences import as_sentences

# A sentence is spelled with one letter a word, so that ReVerb's patterns are regular expressions.
LETTERS = {
    **dict.fromkeys(["VERB", "AUX"], "V"),
    **dict.fromkeys(["NOUN", "PROPN", "PRON", "NUM", "SYM", "X"], "N"),
    **dict.fromkeys(["ADJ", "DET"], "J"),
    **dict.fromkeys(["ADP", "PART"], "P"),
    "ADV": "R",
    "CCONJ": "C",
}
VERB = "R*V[VR]*(?:PV[VR]*)*"
RELATIONS = [re.compile(VERB + ending) for ending in ("", "P", "[NJR]*P")]
NOUN_PHRASE = re.compile("[NJ]+(?:C[NJ]+)*")
MOST_WORDS = 8


@cache
def parser() -> Language:
    return spacy.load(parser_folder(), exclude=["ner", "lemmatizer"])


def find_events(headlines: Sequence[Headline]) -> list[list[Event]]:
    sentences = [
        (Doc(parser().vocab, words, spaces), (row, start))
        for row, headline in enumerate(headlines)
        for start, words, spaces in as_sentences(headline)
    ]
    events: list[list[Event]] = [[] for _ in headlines]
    for doc, (row, start) in zip(
        parser().pipe(doc for doc, _ in sentences), (at for _, at in sentences), strict=True
    ):
        for spans in _agreed(doc):
            phrases = (headlines[row].phrase(range(start + span.start, start + span.stop)) for span in spans)
            events[row].append(Event(*phrases))
    return events


def _agreed(doc: Doc) -> Iterator[tuple[range, range, range]]:
    """For each verb group, the shortest candidate that holds the parse's subject, predicate and object."""
    letters = "".join(map(_letter, doc))
    phrases = [range(*match.span()) for match in NOUN_PHRASE.finditer(letters)]
    for group in RELATIONS[0].finditer(letters):
        verbs = [token for token in doc[group.start() : group.end()] if letters[token.i] == "V"]
        subjects = [subject.i for verb in verbs for subject in _subjects(verb)]
        actors = [
            phrase for phrase in phrases if phrase.stop <= group.start() and set(phrase) & set(subjects)
        ]
        if not actors:
            continue
        objects = {token.i for token in _objects(verbs[-1])}
        yield (
            actors[-1],
            *next(
                (
                    (range(*relation.span()), phrase)
                    for pattern in RELATIONS
                    if (relation := pattern.match(letters, group.start()))
                    for phrase in phrases
                    if phrase.start == relation.end() and objects & set(phrase)
                ),
                (range(*group.span()), range(0)),
            ),
        )


def _letter(token: Token) -> str:
    if token.dep_ in ("neg", "prt"):
        return "R"
    if token.dep_ in ("amod", "compound", "nmod", "case", "quantmod") or token.tag_ == "HYPH":
        return "J"
    return LETTERS.get(token.pos_, ".")


def _subjects(verb: Token) -> list[Token]:
    own = [child for child in verb.lefts if child.dep_ in ("nsubj", "nsubjpass", "csubj")]
    if not own and verb.dep_ in ("conj", "dep", "ROOT") and verb.head != verb:
        return _subjects(verb.head)
    return own


def _objects(verb: Token) -> Iterator[Token]:
    for child in verb.rights:
        if child.dep_ in ("dobj", "dative", "attr", "acomp", "oprd", "npadvmod", "pobj"):
            yield child
        elif child.dep_ in ("prep", "agent"):
            yield from _objects(child)
        elif child.dep_ == "ccomp":
            yield from _subjects(child)
