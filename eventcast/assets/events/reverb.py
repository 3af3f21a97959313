"""Ding and others 2015: ReVerb's candidates, kept where the dependency parse agrees."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language
from spacy.lookups import Lookups
from spacy.tokens import Doc, Token

from eventcast.assets.events.event import Event
from eventcast.assets.events.headline import Headline, Spans
from eventcast.assets.events.parser_model import parser_folder
from eventcast.assets.events.sentences import Words, clauses, readings

# A sentence is spelled with one letter a word, so that ReVerb's patterns are regular expressions.
LETTERS = {
    **dict.fromkeys(["VERB", "AUX"], "V"),
    **dict.fromkeys(["NOUN", "PROPN", "PRON", "NUM", "SYM", "X"], "N"),
    **dict.fromkeys(["ADJ", "DET"], "J"),
    **dict.fromkeys(["ADP", "PART"], "P"),
    "ADV": "R",
    "CCONJ": "C",
}
VERBS = re.compile("T?R*V[VR]*(?:TV[VR]*)*")  # "didn't reach", "to buy", "plans to spin off"
RELATIONS = [re.compile(VERBS.pattern + ending) for ending in ("", "P+", "[NJR]*P")]
NOUN_PHRASE = re.compile("[NJ]+(?:C[NJ]+)*")


@cache
def parser() -> Language:
    return spacy.load(parser_folder(), exclude=["ner", "lemmatizer"])


@cache
def english_verbs() -> frozenset[str]:
    lookups = Lookups().from_disk(parser_folder() / "lemmatizer" / "lookups")
    return frozenset(lookups.get_table("lemma_index")["verb"])


def find_events(headlines: Sequence[Headline]) -> list[list[Event]]:
    parts = [(row, start, words) for row, each in enumerate(headlines) for start, words in clauses(each)]
    found = list(_parse(words for _, _, words in parts))
    retries = [
        (part, words)
        for part, each in enumerate(parts)
        if not found[part]
        for words in readings(each[2], english_verbs())
    ]
    for (part, _), spans in zip(retries, _parse(words for _, words in retries), strict=True):
        found[part] = found[part] or spans

    events: list[list[Event]] = [[] for _ in headlines]
    for (row, start, _), spans in zip(parts, found, strict=True):
        for each in spans:
            actor, action, object_ = (range(start + span.start, start + span.stop) for span in each)
            events[row].append(headlines[row].event((actor, action, object_)))
    return events


def _parse(sentences: Iterable[Words]) -> Iterator[list[Spans]]:
    return (list(_agreed(doc)) for doc in parser().pipe(map(_sentence, sentences)))


def _sentence(words: Words) -> Doc:
    """Spaced and closed as prose is."""
    spaces = [word != "-" and after not in ("-", ",", ".", "'s") for word, after in pairwise([*words, "."])]
    return Doc(parser().vocab, [*words, "."], [*spaces, False])


def _agreed(doc: Doc) -> Iterator[Spans]:
    """For each verb group, the shortest candidate that holds the parse's subject, predicate and object."""
    letters = "".join(map(_letter, doc[:-1]))
    phrases = [range(*match.span()) for match in NOUN_PHRASE.finditer(letters)]
    for group in VERBS.finditer(letters):
        verbs = [token for token in doc[group.start() : group.end()] if letters[token.i] == "V"]
        subjects = {subject.i for verb in verbs for subject in _subjects(verb)}
        objects = {token.i for token in _objects(verbs[-1])}
        actors = [phrase for phrase in phrases if phrase.stop <= group.start() and subjects & set(phrase)]
        candidates = (
            (range(*relation.span()), phrase)
            for pattern in RELATIONS
            if (relation := pattern.match(letters, group.start()))
            for phrase in phrases
            if phrase.start == relation.end() and objects & set(phrase)
        )
        if actors:
            yield actors[-1], *next(candidates, (range(*group.span()), range(0)))


def _letter(token: Token) -> str:
    if token.tag_ == "TO":
        return "T"
    if token.dep_ in ("neg", "prt"):
        return "R"
    if token.dep_ in ("amod", "compound", "nmod", "case", "quantmod") or token.tag_ == "HYPH":
        return "J"
    return LETTERS.get(token.pos_, ".")


def _subjects(verb: Token) -> list[Token]:
    """A verb without its own subject shares that of the clause before: "beats estimates, raises view"."""
    own = [child for child in verb.lefts if child.dep_ in ("nsubj", "nsubjpass", "csubj")]
    if not own and verb.dep_ in ("conj", "dep"):
        return _subjects(verb.head)
    return own or [subject for child in verb.lefts if child.dep_ == "ccomp" for subject in _subjects(child)]


def _objects(verb: Token) -> Iterator[Token]:
    """What is said counts as an object of "says", by its subject."""
    for child in verb.rights:
        if child.dep_ in ("dobj", "dative", "attr", "acomp", "oprd", "npadvmod", "pobj"):
            yield child
        elif child.dep_ in ("prep", "agent"):
            yield from _objects(child)
        elif child.dep_ == "ccomp":
            yield from _subjects(child)
