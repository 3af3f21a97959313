"""Every model's key, class and inputs. Reading it loads no model."""

from typing import NamedTuple

from eventcast.models.panel import Input


class Entry(NamedTuple):
    target: str  # "module:Class", under eventcast.models
    inputs: tuple[Input, ...] = ()


MODELS = {
    "always_up": Entry("always_up:AlwaysUp"),
    "price_only": Entry("price_only:PriceOnly"),
    "word_list": Entry("word_list:WordList", ("headlines", "tweets")),
    "bow_svm": Entry("bow_svm:BowSvm", ("headlines",)),
    "e_nn": Entry("ding:ENn", ("events",)),
    "e_cnn": Entry("ding:ECnn", ("events",)),
    "wb_nn": Entry("ding:WbNn", ("word",)),
    "wb_cnn": Entry("ding:WbCnn", ("word",)),
    "eb_nn": Entry("ding:EbNn", ("event",)),
    "eb_cnn": Entry("ding:EbCnn", ("event",)),
    "aureg": Entry("aureg:AuReg"),
    "feacla": Entry("feacla:FeaCla", ("tweets",)),
    "ssn": Entry("ssn:Ssn", ("tweets",)),
    "clstm": Entry("clstm:Clstm", ("tweet",)),
    "da_rnn": Entry("da_rnn:DaRnn"),
    "ch_rnn": Entry("ch_rnn:ChRnn", ("tweet",)),
    "ch_rnn_mean": Entry("ch_rnn:ChRnnMean", ("tweet",)),
    "ch_rnn_global": Entry("ch_rnn:ChRnnGlobal", ("tweet",)),
    "eventcast": Entry("forecaster:Forecaster", ("headlines", "tweets")),
}
