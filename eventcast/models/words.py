"""Tokens, and skip-gram word vectors (Mikolov and others 2013)."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from eventcast.models.model import Weights

WORD = r"[\p{L}\p{N}]+(?:[&.'][\p{L}\p{N}]+)*"  # keeps at&t, u.s and o'neil whole
CASHTAG = r"\$[a-z]+(?:[.-][a-z](?-u:\b))?"
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&apos;": "'", "&nbsp;": " "}

MOST_WORDS = 100_000
MOST_EPOCHS = 10
TOKEN_BUDGET = 4_000_000  # a small corpus is read again until about this many tokens were seen


def headline_words(text: pl.Expr) -> pl.Expr:
    """Lower-case words. Every number becomes `0`, and `didn't` becomes `did`, `not`."""
    return _simplified(text.str.to_lowercase()).str.extract_all(WORD)


def tweet_words(text: pl.Expr) -> pl.Expr:
    """As `headline_words`, with cashtags, emoji, `<url>` and `<user>`. A hashtag counts as its word."""
    text = (
        text.str.to_lowercase()
        .str.replace_many(ENTITIES)
        .str.replace_all(r"(?:https?://|(?-u:\b)www\.)\S+", " <url> ")
        .str.replace_all(r"(?-u:\B)@\w+|(?-u:\b)at_user(?-u:\b)", " <user> ")
    )
    return _simplified(text).str.extract_all(rf"<url>|<user>|{CASHTAG}|{WORD}|\p{{Extended_Pictographic}}")


def _simplified(text: pl.Expr) -> pl.Expr:
    return (
        text.fill_null("")
        .str.replace_all("\N{RIGHT SINGLE QUOTATION MARK}", "'", literal=True)
        .str.replace_many({"won't": "will not", "can't": "can not", "n't": " not"})
        .str.replace_all(r"'s(?-u:\b)", "")
        .str.replace_all(r"(?-u:\b)\d+(?:[.,]\d+)*(?-u:\b)", "0")
    )


def bags(words: list[str], tokens: pl.Series) -> csr_array:
    """(texts, words), with a separate entry of 1 for each known token."""
    known = pl.DataFrame({"word": words}, {"word": pl.String}).with_row_index("id")
    found = (
        tokens.cast(pl.List(pl.String))
        .to_frame("word")
        .with_row_index("text")
        .explode("word")
        .join(known.unique("word", keep="first"), "word", maintain_order="left")
    )
    starts = np.searchsorted(found["text"].to_numpy(), np.arange(len(tokens) + 1))
    return csr_array(
        (np.ones(len(found), np.int8), found["id"].to_numpy().astype(np.int32), starts.astype(np.int32)),
        (len(tokens), len(words)),
    )


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: np.ndarray  # (words, dimensions)

    def sum(self, tokens: pl.Series) -> np.ndarray:
        return bags(self.words, tokens) @ np.asarray(self.vectors, np.float32)

    def mean(self, tokens: pl.Series) -> np.ndarray:
        return self.mean_of(bags(self.words, tokens))

    def mean_of(self, texts: csr_array) -> np.ndarray:
        counts = np.diff(texts.indptr).clip(1).astype(np.float32)
        return texts @ np.asarray(self.vectors, np.float32) / counts[:, None]

    def weights(self) -> Weights:
        return {"words": pack(self.words), "word_vectors": np.ascontiguousarray(self.vectors, np.float32)}

    @classmethod
    def restore(cls, weights: Weights) -> Self:
        return cls(unpack(weights["words"]), weights["word_vectors"])


def pack(words: list[str]) -> np.ndarray:
    """Words as bytes, because a checkpoint holds only numbers."""
    return np.frombuffer(json.dumps(words).encode(), np.uint8).copy()


def unpack(packed: np.ndarray) -> list[str]:
    return json.loads(packed.tobytes())


def train_word_vectors(sentences: Callable[[], Iterable[pl.Series]], dimensions: int, seed: int) -> WordVectors:
    """Whitened skip-gram vectors of length 1. Each call of `sentences` yields batches of token lists."""
    from gensim.models import Word2Vec

    class Corpus:  # gensim reads it once an epoch, and refuses a generator
        def __iter__(self) -> Iterator[list[str]]:
            for batch in sentences():
                yield from batch.drop_nulls().to_list()

    model = Word2Vec(
        vector_size=dimensions,
        sg=1,
        min_count=1,
        max_vocab_size=20 * MOST_WORDS,
        max_final_vocab=MOST_WORDS,
        seed=seed,
        workers=1,  # more would not repeat exactly
    )
    model.build_vocab(Corpus())
    if not model.wv.index_to_key:
        return WordVectors([], np.zeros((0, dimensions), np.float32))
    epochs = int(np.clip(TOKEN_BUDGET // model.corpus_total_words, 1, MOST_EPOCHS))
    model.train(Corpus(), total_examples=model.corpus_count, epochs=epochs)
    return WordVectors(list(model.wv.index_to_key), _whitened(model.wv.vectors))


def _whitened(vectors: np.ndarray) -> np.ndarray:
    """Raw vectors share a few strong directions, which hide what tells `beats` from `misses`."""
    left, _, right = np.linalg.svd(vectors, full_matrices=False)
    white = left @ right
    return white / np.linalg.norm(white, axis=1, keepdims=True)
