"""Word vectors and the event encoder: fitted once, on the text before `test_from`."""

from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path

import polars as pl

from eventcast.assets.asset import Built, Piece, Reach, fingerprint, of_sessions
from eventcast.assets.checkpoint import Fitted, load
from eventcast.assets.features.encoders import fit_encoder
from eventcast.assets.plan import Plan
from eventcast.assets.progress import bar
from eventcast.assets.workers import Workers
from eventcast.errors import EventcastError
from eventcast.models.words import WordVectors, headline_words, train_word_vectors, tweet_words

TWEET_DIMENSIONS = 50


class WordVectorsAsset(Fitted):
    """Skip-gram vectors of the words in the headlines before `test_from`."""

    name = "word_vectors"
    text = "headlines"
    tables = {"checkpoints": "asset = 'word_vectors'"}
    upstream = {"raw_headlines": Reach.EARLIER_DAYS}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        first, days = plan.study.first_test_session, plan.text_days
        texts = [days.get(("headlines", day), ())[:2] for day in plan.sessions if day < first]
        return {Piece(first): fingerprint(texts, plan.settings.ntn.dimensions, plan.settings.seed)}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        settings = {"dimensions": plan.settings.ntn.dimensions, "seed": plan.settings.seed}
        words = _trained(plan, "headlines", headline_words(pl.col("text")), **settings)
        yield Built(pieces, {"checkpoints": self.save(plan, pieces[0], words.weights(), settings)})


class TweetWordVectors(Fitted):
    """Vectors of the words in the tweets before `test_from`, or those of the user's word2vec or GloVe file."""

    name = "tweet_word_vectors"
    text = "tweets"
    tables = {"checkpoints": "asset = 'tweet_word_vectors'"}
    upstream = {"raw_tweets": Reach.EARLIER_DAYS}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        if path := _vector_file(plan):
            with path.open("rb") as file:
                made_from: object = file_digest(file, "sha1").hexdigest()
        else:
            made_from = (plan.before_test("raw_tweets"), plan.settings.seed)
        return {Piece(plan.study.first_test_session): fingerprint(made_from)}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        seed = plan.settings.seed
        if path := _vector_file(plan):
            words = read_word_vectors(path)
        else:
            words = _trained(plan, "tweets", tweet_words(pl.col("text")), TWEET_DIMENSIONS, seed)
        settings = {"vectors": plan.settings.tweet_text.vectors, "seed": seed}
        yield Built(pieces, {"checkpoints": self.save(plan, pieces[0], words.weights(), settings)})


class EventEncoder(Fitted):
    """The network that turns an event into a vector, fitted on the events before `test_from`."""

    name = "event_encoder"
    text = "headlines"
    tables = {"checkpoints": "asset = 'event_encoder'"}
    upstream = {"word_vectors": Reach.ALL, "events": Reach.EARLIER_DAYS}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        return plan.each_session("word_vectors", plan.before_test("events"), plan.settings.encoder, plan.settings.ntn)

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        settings = plan.settings
        query = "SELECT actor, action, object FROM events WHERE {} ORDER BY session, id"
        plan.require_past("events")
        words = WordVectors.restore(load(plan.study, "word_vectors"))
        with bar("Fitting the event encoder", settings.ntn.passes) as advance:
            weights = fit_encoder(settings, lambda: _training_rows(plan, "headlines", query), words, advance)
        recorded = settings.model_dump(include={"encoder", "ntn", "seed"})
        yield Built(pieces, {"checkpoints": self.save(plan, pieces[0], weights, recorded)})


def read_word_vectors(path: Path) -> WordVectors:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(str(path), "rb") as file:
            is_glove = len(file.readline().split()) != 2  # word2vec starts with its two sizes
        vectors = KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes, no_header=is_glove)
    except (ValueError, EOFError, OSError) as error:
        raise EventcastError(f"{path} is not a word2vec or GloVe file: {error}") from error
    return WordVectors(list(vectors.index_to_key), vectors.vectors)


def _vector_file(plan: Plan) -> Path | None:
    name = plan.settings.tweet_text.vectors
    if name and not (plan.study.root / name).is_file():
        raise EventcastError(f"`tweet_text.vectors`: there is no file {plan.study.root / name}.")
    return plan.study.root / name if name else None


def _trained(plan: Plan, table: str, words: pl.Expr, dimensions: int, seed: int) -> WordVectors:
    plan.require_past(table)
    query = f"SELECT DISTINCT session, id, text FROM {table} WHERE {{}} ORDER BY ALL"
    with bar("Training word vectors", None):
        return train_word_vectors(
            lambda: (rows.select(words).to_series() for rows in _training_rows(plan, table, query)),
            dimensions,
            seed,
        )


def _training_rows(plan: Plan, kind: str, query: str) -> Iterator[pl.DataFrame]:
    pieces = [Piece(day) for day in plan.sessions if day < plan.study.first_test_session]
    return (plan.study.warehouse.read(query.format(of_sessions(chunk))) for chunk in plan.chunks(pieces, kind))
