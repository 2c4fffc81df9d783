"""One epoch of KHAN in the paper's configuration on SemEval, beside a plain version of the same network."""

from dataclasses import replace

import torch
from harness import data, report, scratch_server, timed
from torch import Tensor, nn
from torch.nn import functional as F

import graphsvc
from graphsvc.khan import splits, training
from graphsvc.khan.config import PAPER
from graphsvc.khan.corpus import encoded_corpus
from graphsvc.khan.inputs import Words
from graphsvc.khan.model import Khan
from graphsvc.model_files import shipped_knowledge
from graphsvc.training import labelled, labels_of

SENTENCES, WORDS, DIM = 20, 40, PAPER.dim


class Plain(nn.Module):
    """fp32, padded, and one article at a time, as KHAN's released code runs."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, DIM)
        self.knowledge = [torch.randn(vocabulary, DIM) for _ in range(3)]
        self.fuse, self.output = nn.Linear(2 * DIM, DIM), nn.Linear(DIM, 2)
        self.word_layer, self.sentence_layer = (
            nn.TransformerEncoderLayer(DIM, PAPER.heads, 2 * DIM, PAPER.dropout, batch_first=True) for _ in range(2)
        )
        self.title_layer = nn.MultiheadAttention(DIM, PAPER.heads, batch_first=True)

    def forward(self, ids: Tensor) -> Tensor:
        e, (common, lib, con) = self.words(ids), (table[ids] for table in self.knowledge)
        mixed = torch.lerp(e, common, PAPER.alpha)
        x = self.fuse(torch.cat([torch.lerp(mixed, side, PAPER.beta) for side in (lib, con)], 2)) + e
        sentences = self.sentence_layer(self.word_layer(x).mean(1)[None])
        attended = self.title_layer(e[:1].mean(1, keepdim=True), sentences, sentences)[0]
        return self.output((sentences + attended).mean(1))


def padded(words: Words) -> Tensor:
    ids = torch.ones(SENTENCES, WORDS, dtype=torch.long)
    sizes = words.sentence.unique_consecutive(return_counts=True)[1].tolist()
    for row, sentence in zip(ids, words.ids.split(sizes), strict=False):
        row[: len(sentence)] = sentence[:WORDS]
    return ids


def plain_epoch(model: Plain, articles: list[Tensor], gold: Tensor) -> None:
    optimiser = torch.optim.Adam(model.parameters())
    for step in torch.randperm(len(articles)).split(training.BATCH):
        F.cross_entropy(torch.cat([model(articles[at]) for at in step]), gold[step]).backward()
        optimiser.step()
        optimiser.zero_grad()


def main() -> None:

    with scratch_server() as (database, _):
        graphsvc.ingest_dataset("semeval", data() / "semeval")
        listings = labelled(database, "semeval")
        config, knowledge = replace(PAPER, labels=labels_of(listings)), shipped_knowledge()
        with encoded_corpus(database, listings, config, knowledge, training=True) as corpus:
            model = Khan(config, knowledge)
            optimiser = torch.optim.AdamW(model.parameters(), fused=True)
            plain, gold = Plain(model.backbone.tokenizer.get_vocab_size()), splits.gold(listings, config.labels)
            peer, _ = timed(plain_epoch, plain, [padded(words) for words in corpus], torch.from_numpy(gold))
            rows = [{"version": "plain", "seconds": peer, "ratio": 1.0}]
            for count in (training.SENTENCES_IN_A_STEP, SENTENCES):
                training.SENTENCES_IN_A_STEP = count
                seconds = min(timed(training.run_epoch, model, optimiser, corpus, lambda _: 1e-4)[0] for _ in range(2))
                rows.append({"version": f"graphsvc, {count} sentences", "seconds": seconds, "ratio": peer / seconds})
    report("One epoch over 645 articles", rows)


if __name__ == "__main__":
    main()
