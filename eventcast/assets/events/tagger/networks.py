"""The teacher, which learns from few labels, and the student, which learns from the teacher and ships."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from eventcast.assets.events.headline import Headline
from eventcast.assets.events.tagger.features import word_features
from eventcast.assets.events.tagger.pointers import LONGEST, POINTERS

PRETRAINED = "FacebookAI/roberta-base"
MOST_FEATURES = 40_000
WIDTH = 96
HIDDEN = 128


class PointerHead(nn.Module):
    """Word states (batch, words, width) to the logits that `pointers.decode` reads."""

    def __init__(self, width: int, key_size: int) -> None:
        super().__init__()
        self.start = nn.Linear(width, 1)
        self.queries = nn.Linear(width, POINTERS * key_size)
        self.keys = nn.Linear(width, POINTERS * key_size)
        self.distance = nn.Parameter(torch.zeros(2 * LONGEST + 1, POINTERS))
        self.key_size = key_size

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        batch, words, _ = states.shape
        queries = self.queries(states).view(batch, words, POINTERS, self.key_size).permute(0, 2, 1, 3)
        keys = self.keys(states).view(batch, words, POINTERS, self.key_size).permute(0, 2, 3, 1)
        position = torch.arange(words)
        distance = (position - position[:, None]).clamp(-LONGEST, LONGEST) + LONGEST
        pointers = (queries @ keys).transpose(1, 2) / self.key_size**0.5  # (batch, words, POINTERS, words)
        return self.start(states)[..., 0], pointers + self.distance[distance].transpose(1, 2)


class Teacher(nn.Module):
    """RoBERTa's lower eight layers, which hold its syntax, read at each word's first piece."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        self.encoder = AutoModel.from_pretrained(PRETRAINED, num_hidden_layers=8, add_pooling_layer=False)
        self.encoder.embeddings.requires_grad_(False)
        self.head = PointerHead(self.encoder.config.hidden_size, key_size=64)

    def read(self, headlines: Sequence[Headline]) -> tuple[Tensor, Tensor]:
        pieces = self.tokenizer([each.text for each in headlines], padding=True, return_tensors="pt")
        firsts = [[pieces.char_to_token(row, at) for at in each.starts] for row, each in enumerate(headlines)]
        states = self.encoder(**pieces).last_hidden_state
        return self.head(states[torch.arange(len(headlines))[:, None], torch.tensor(firsts)])

    @torch.no_grad()
    def word_vectors(self, words: list[str], width: int) -> Tensor:
        """The words' pretrained embeddings, cut down to their `width` principal components."""
        table = self.encoder.get_input_embeddings().weight
        pieces = self.tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        vectors = torch.stack([table[each].mean(0) for each in pieces]).float()
        components, _, _ = torch.pca_lowrank(vectors, width, niter=4)
        return components / components.std()


class Student(nn.Module):
    """The summed embeddings of each word's features, read by a two-layer bidirectional LSTM."""

    def __init__(self, headlines: Sequence[Headline], word_vectors: Callable[[list[str], int], Tensor]) -> None:
        super().__init__()
        counts = Counter(
            feature for each in headlines for word in map(word_features, each.words, each.spaces) for feature in word
        )
        self.features = ["unknown feature", *(feature for feature, n in counts.most_common(MOST_FEATURES) if n > 1)]
        self.rows = {feature: row for row, feature in enumerate(self.features)}
        is_word = torch.tensor([" " not in feature for feature in self.features])
        vectors = word_vectors(self.features, WIDTH) * is_word[:, None] * 0.3
        self.embedding = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(WIDTH, HIDDEN, num_layers=2, bidirectional=True, batch_first=True)
        self.head = PointerHead(2 * HIDDEN, key_size=16)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """`rows` is (batch, words, features)."""
        states, _ = self.lstm(self.dropout(self.embedding(rows).float().sum(2)))
        return self.head(states)

    def read(self, headlines: Sequence[Headline]) -> tuple[Tensor, Tensor]:
        """For training: headlines are recased and words hidden, so that it relies on neither too much."""
        rows = torch.tensor(
            [
                [[self.rows.get(f, 0) for f in word] for word in map(word_features, _recased(each.words), each.spaces)]
                for each in headlines
            ]
        )
        rows[..., 0] *= torch.rand(rows.shape[:2]) > 0.05
        return self(rows)


def _recased(words: list[str]) -> list[str]:
    def title(shortest: int) -> list[str]:
        return [word[0].upper() + word[1:] if len(word) >= shortest else word for word in words]

    style = random.random()
    if style < 0.4:
        return title(random.randint(1, 4))
    if style < 0.5:
        return list(map(random.choice([str.lower, str.upper]), words))
    return words
