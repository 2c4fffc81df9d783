"""KHAN: knowledge injection, then word, sentence and title attention (Ko et al., 2023)."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter, softmax

from graphsvc.backbone.bart import load_backbone
from graphsvc.backbone.layout import TITLE
from graphsvc.hardware import device
from graphsvc.khan.attention import GroupAttention
from graphsvc.khan.config import KhanConfig
from graphsvc.khan.inputs import Batch, Words, collate
from graphsvc.khan.knowledge_injection import KnowledgeInjection
from graphsvc.khan.linear_paths import LinearPaths
from graphsvc.knowledge import Knowledge
from graphsvc.model_files import load_model

LONGEST_SENTENCE, MOST_SENTENCES = 96, 256  # that attend to each other


class Khan(nn.Module):
    def __init__(self, config: KhanConfig, knowledge: Knowledge) -> None:
        super().__init__()
        self.config, self.knowledge, self.fingerprint = config, knowledge, "unsaved"
        self.backbone, dim = load_backbone(config.backbone), config.dim
        if config.words == "learned":
            self.embedding: nn.Module = nn.Embedding(self.backbone.tokenizer.get_vocab_size(), dim)
            nn.init.normal_(self.embedding.weight, std=0.02)
        else:
            self.embedding = nn.Linear(self.backbone.width, dim)
        self.injection = KnowledgeInjection(config, knowledge) if config.layers == "All" else None
        self.word_attention = GroupAttention(dim, config.heads, LONGEST_SENTENCE)
        self.sentence_attention = GroupAttention(dim, config.heads, MOST_SENTENCES) if config.layers != "W" else None
        self.title_attention = TitleAttention(dim, config.heads) if config.layers in ("WST", "All") else None
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(dim, len(config.labels))
        self.to(device())
        labels = len(config.labels)  # the linear paths stay on the CPU
        self.linear = LinearPaths(self.backbone.tokenizer, self.backbone.width, labels) if config.linear else None

    @staticmethod
    def load(folder: Path | None = None, name: str = "khan") -> "Khan":
        saved = load_model(folder, name)
        model = Khan(KhanConfig(**saved.config), saved.knowledge)
        model.load_state_dict(saved.weights)
        model.fingerprint = saved.fingerprint
        return model.eval()

    def forward(self, batch: Batch) -> Tensor:
        """Logits, [articles, labels]."""
        words = batch.words
        # A learned vector is stored small, so that it moves within a few steps.
        x = 10 * self.embedding(words.ids) if self.config.words == "learned" else self.embedding(words.unit_vectors())
        if self.injection:
            x = self.injection(x, words)
        x = self.word_attention(x, words.sentence)  # equation 2
        x = self.dropout(scatter(x.float(), words.sentence, reduce="mean"))
        is_title = batch.number == TITLE
        sentences, article = x[~is_title], batch.article[~is_title]
        if self.sentence_attention:
            sentences = self.sentence_attention(sentences, article).float()  # equation 3
        pooled = scatter(sentences, article, dim_size=batch.size, reduce="mean")
        if self.title_attention:
            titles = pooled.index_copy(0, batch.article[is_title], x[is_title])  # with no title, the mean sentence asks
            pooled = pooled + self.title_attention(titles, sentences, article)  # equations 4 and 5, averaged
        return self.output(self.dropout(pooled)).float()  # equation 6

    @torch.inference_mode()
    def logits(self, articles: Sequence[Words]) -> Tensor:
        return self(collate(articles, device())).cpu()

    @torch.inference_mode()
    def probabilities(self, articles: Sequence[Words]) -> Tensor:
        """[articles, labels], as if each label were equally common."""
        linear = torch.stack([self.linear(words) for words in articles]) if self.linear else None
        return self.mixed(self.logits(articles), linear)

    def mixed(self, logits: Tensor, linear: Tensor | None) -> Tensor:
        logits = logits / self.config.temperature + torch.tensor(self.config.offsets or [0.0])
        return (logits if linear is None else torch.lerp(linear, logits, self.config.attention_share)).softmax(1)


class TitleAttention(nn.Module):
    """Equation 4: each title is the query, and its article's sentences are the keys and values."""

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads, self.norm = heads, nn.LayerNorm(dim)
        self.q, self.kv, self.out = nn.Linear(dim, dim), nn.Linear(dim, 2 * dim), nn.Linear(dim, dim)

    def forward(self, titles: Tensor, sentences: Tensor, article: Tensor) -> Tensor:
        q = self.q(self.norm(titles)).float().unflatten(1, (self.heads, -1))[article]
        k, v = self.kv(self.norm(sentences)).float().unflatten(1, (2, self.heads, -1)).unbind(1)
        weights = softmax((q * k).sum(2) / q.shape[2] ** 0.5, article, num_nodes=len(titles))
        return self.out(scatter(weights[..., None] * v, article, dim_size=len(titles)).flatten(1))
