"""Generate triplets by pointing at entity nodes, so that every name comes from a mention in the article.

A triplet takes two steps: its source (or the end), then its target with the polarity. A node's probability is the sum
over its mentions, so the model may point at "he" and leave the name to the linker.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.article import POLARITIES
from graphsvc.e2e.alignment import Aligned
from graphsvc.e2e.decoder import Decoder, DecoderState
from graphsvc.e2e.graph_encoder import Reading, mlp
from graphsvc.e2e.passages import FAR, PHRASE, Passage
from graphsvc.e2e.triplets import MOST_TRIPLETS, NEGLIGIBLE, Generated, packed
from graphsvc.loaders.documents import MENTION_KINDS
from graphsvc.names import AUTHOR, SOMEONE

# Choices that are not nodes. UNNAMED stands in training for a gold name that has no node; it is never output.
END, UNNAMED, BY_AUTHOR, BY_SOMEONE = SPECIAL = range(4)
# What a step's input is: the sentence, a source, or a target with its polarity.
START, SOURCE, TARGET = range(3)
NEVER = -1e4
UNLIKELY = 1e-3
WORTH_A_STEP = 0.33  # after a less likely triplet, a further one is almost never likely enough to follow


@dataclass(frozen=True)
class Choices:
    """The special choices, each as one mention, then the entities' mentions."""

    names: list[str]
    choice: Tensor  # [mentions], which choice each belongs to
    members: Tensor  # [mentions, choices], the same as zeros and ones
    keys: Tensor  # [mentions, key width]
    values: Tensor  # [mentions, width]
    place: Tensor  # [rows, mentions], distance, and whether the entity is the one quoted
    nearness: Tensor  # [rows, mentions], log weights for summing an entity up from where a row stands
    barred: Tensor  # [mentions]
    sentences: Tensor  # [rows, width]


class Pointer(nn.Module):
    def __init__(self, width: int, key_width: int, rivals: int) -> None:
        super().__init__()
        self.rivals = rivals
        self.norm = nn.LayerNorm(width)
        self.key = mlp(2 * width, key_width, key_width)
        self.query = mlp(3 * width, key_width, 2 * key_width)
        self.special_keys = nn.Parameter(0.1 * torch.randn(len(SPECIAL), key_width))
        self.special_values = nn.Parameter(0.3 * torch.randn(len(SPECIAL), width))
        self.kind = nn.Parameter(torch.zeros(len(MENTION_KINDS), key_width))
        self.place = nn.Parameter(torch.zeros(2 * (2 * FAR + 1), key_width))
        self.step = nn.Parameter(0.1 * torch.randn(TARGET + len(POLARITIES), width))
        self.polarity = mlp(3 * width, key_width, len(POLARITIES))

    def _choices(self, reading: Reading, passage: Passage) -> Choices:
        count, rows, special = len(passage.mention_kind), len(passage.sentences), len(SPECIAL)
        node, distance = passage.span_node[:count], passage.span_distance[:, :count]
        mentions, nodes = reading.spans[:count], reading.nodes[node]
        keys = self.key(torch.cat((self.norm(mentions), self.norm(nodes)), 1)) + self.kind[passage.mention_kind]
        choice = torch.cat((torch.arange(special, device=node.device), node + special))
        place = distance + (2 * FAR + 1) * (node == passage.speaker[:, None])
        return Choices(
            ["", "", AUTHOR, SOMEONE, *passage.names],
            choice,
            F.one_hot(choice, special + len(passage.entities)).float(),
            torch.cat((self.special_keys, keys)),
            torch.cat((self.special_values, 0.75 * mentions + 0.25 * nodes)),
            F.pad(place, (special, 0), value=FAR),
            F.pad(-2.0 * (distance - FAR).abs().float().sqrt() - (distance > FAR).float(), (special, 0)),
            F.pad(passage.node_type[node] == PHRASE, (special, 0)),
            (reading.spans[-rows:] + reading.nodes[passage.global_nodes]) / 2,
        )

    def _summary(self, choices: Choices, weights: Tensor, chosen: Tensor) -> Tensor:
        """The chosen entities' mentions, averaged by log weights [steps, mentions]."""
        return weights.masked_fill(choices.choice != chosen[:, None], NEVER).softmax(1) @ choices.values

    def _inputs(self, choices: Choices, rows: Tensor, kinds: Tensor, chosen: Tensor) -> Tensor:
        entity = self._summary(choices, choices.nearness[rows], chosen)
        return torch.where(kinds[:, None] == START, choices.sentences[rows], entity) + self.step[kinds]

    def _point(
        self, choices: Choices, z: Tensor, inputs: Tensor, rows: Tensor, kinds: Tensor, chosen: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Log probabilities of the mentions [steps, mentions] and of the choices [steps, choices]."""
        wants_target = (kinds == SOURCE)[:, None]
        seen = torch.cat(
            (F.layer_norm(z.float(), z.shape[1:]), self.norm(inputs), self.norm(choices.sentences[rows])), 1
        )
        for_source, for_target = self.query(seen).float().chunk(2, 1)
        query = torch.where(wants_target, for_target, for_source)
        with torch.autocast(z.device.type, enabled=False):
            scores = query @ choices.keys.T / 4 + (query @ self.place.T).gather(1, choices.place[rows])
            itself = (choices.choice == chosen[:, None]) & (choices.choice != UNNAMED) & (choices.choice != BY_SOMEONE)
            no_target = itself | (choices.choice == END) | (choices.choice == BY_AUTHOR)
            scores = (scores + choices.nearness[rows]).masked_fill(choices.barred | (wants_target & no_target), NEVER)
            mentions = scores.log_softmax(1)
            return mentions, (mentions.exp() @ choices.members + 1e-12).log()

    def _polarity(self, choices: Choices, z: Tensor, source: Tensor, mentions: Tensor, target: Tensor) -> Tensor:
        aimed_at = self._summary(choices, mentions.detach(), target).float()
        seen = torch.cat((F.layer_norm(z.float(), z.shape[1:]), self.norm(source), self.norm(aimed_at)), 1)
        return self.polarity(seen).float().log_softmax(1)

    def log_likelihood(
        self, decoder: Decoder, reading: Reading, passage: Passage, gold: Mapping[int, Sequence[Aligned]], closed: bool
    ) -> Tensor:
        """log p(gold) for each target sentence. Unless `closed`, a sentence may hold more than its gold stances."""
        number = {entity: index + len(SPECIAL) for index, entity in enumerate(passage.entities)}

        def choice(name: str, entity: int | None) -> int:
            return {AUTHOR: BY_AUTHOR, SOMEONE: BY_SOMEONE}.get(name) or number.get(
                -1 if entity is None else entity, UNNAMED
            )

        sequences = []  # of steps: (kind of input, input, answer, polarity of the answer)
        for sentence in passage.sentences:
            steps, kind, last = [], START, END
            for item in gold.get(sentence, ()):
                source, target = choice(item.stance.source, item.source), choice(item.stance.target, item.target)
                polarity = POLARITIES.index(item.stance.polarity)
                steps += [
                    (kind, last, source, 0),
                    (SOURCE, source, UNNAMED if target == BY_AUTHOR else target, polarity),
                ]
                kind, last = TARGET + polarity, target
            sequences.append([*steps, (kind, last, END, 0)] if closed or not steps else steps)
        rows, positions = packed([len(steps) for steps in sequences])
        kinds, chosen, answers, polarities = torch.tensor(
            [s for steps in sequences for s in steps], device=rows.device
        ).T
        choices = self._choices(reading, passage)
        inputs = self._inputs(choices, rows, kinds, chosen)
        z = decoder(inputs, rows, positions, decoder.begin(reading, passage))
        mentions, log_p = self._point(choices, z, inputs, rows, kinds, chosen)
        signs = self._polarity(choices, z, inputs, mentions, answers).gather(1, polarities[:, None])[:, 0]
        each = log_p.gather(1, answers[:, None])[:, 0] + signs * (kinds == SOURCE)
        return each.new_zeros(len(sequences)).index_add(0, rows, each)

    def generate(self, decoder: Decoder, reading: Reading, passage: Passage, at_least_one: bool) -> list[Generated]:
        """Follow the likeliest triplets past a likely end, and note their rivals at each turn.

        A triplet's probability is the sum over the turns at which it could come.
        """
        choices, state = self._choices(reading, passage), decoder.begin(reading, passage)
        rows = torch.arange(len(passage.sentences), device=choices.choice.device)
        kinds, last = torch.full_like(rows, START), torch.full_like(rows, END)
        any_stance, reached = torch.ones_like(rows).float(), torch.ones_like(rows).float()
        history: list[tuple[Tensor, Tensor]] = []
        chances: dict[tuple[int, int, int], list[float]] = defaultdict(lambda: [0.0] * len(POLARITIES))
        for turn in range(MOST_TRIPLETS):
            *_, p_source = self._step(decoder, state, choices, rows, 2 * turn, kinds, last)
            goes_on = (1 - p_source[:, END]).clamp(min=1e-6)
            (reached if turn else any_stance)[rows] *= goes_on
            p_source, sources = (p_source[:, BY_AUTHOR:] / goes_on[:, None]).topk(
                min(self.rivals, len(choices.names) - 2)
            )
            stake = reached[rows] * (1 if at_least_one else any_stance[rows])
            tried = stake[:, None] * p_source > 4 * NEGLIGIBLE
            tried[:, 0] = stake > (5 if turn else 1) * NEGLIGIBLE
            tried &= tried[:, :1].clone()
            at, rank = tried.nonzero().T
            if not len(at):
                break
            rows, source = rows[at], sources[at, rank] + BY_AUTHOR
            kinds = torch.full_like(rows, SOURCE)
            z, inputs, mentions, p_target = self._step(decoder, state, choices, rows, 2 * turn + 1, kinds, source)
            state.drop(rank > 0)
            for earlier, targets in history:  # no pair twice
                p_target[torch.arange(len(rows)), torch.where(earlier[rows] == source, targets[rows], END)] = 0
            p_target[:, BY_SOMEONE] *= (source != BY_SOMEONE) & (source != BY_AUTHOR)  # a stance needs a named end
            p_target, targets = p_target[:, BY_SOMEONE:].topk(min(self.rivals, len(choices.names) - BY_SOMEONE))
            targets += BY_SOMEONE
            signs = torch.stack([self._polarity(choices, z, inputs, mentions, t).exp() for t in targets.T], 1)
            joint = (reached[rows] * p_source[at, rank])[:, None, None] * p_target[..., None] * signs
            for row, s, rivals, values in zip(*(x.tolist() for x in (rows, source, targets, joint)), strict=True):
                for t, each in zip(rivals, values, strict=True):
                    chances[row, s, t] = [a + b for a, b in zip(chances[row, s, t], each, strict=True)]
            rows, source, last, signs = (x[rank == 0] for x in (rows, source, targets[:, 0], signs[:, 0]))
            kinds, blank = TARGET + signs.argmax(1), rows.new_zeros(len(passage.sentences))
            history.append((blank.index_put((rows,), source), blank.index_put((rows,), last)))
            hopeful = stake[at][rank == 0] > WORTH_A_STEP
            if not hopeful.any():
                break
            rows, kinds, last = rows[hopeful], kinds[hopeful], last[hopeful]
        names, p_any = choices.names, any_stance.tolist()
        return [
            Generated(passage.sentences[row], names[s], POLARITIES[each.index(p)], names[t], p_any[row], min(p, 1.0))
            for (row, s, t), each in chances.items()
            if (p := max(each)) > UNLIKELY
        ]

    def _step(
        self,
        decoder: Decoder,
        state: DecoderState,
        choices: Choices,
        rows: Tensor,
        at: int,
        kinds: Tensor,
        last: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        inputs = self._inputs(choices, rows, kinds, last)
        z = decoder(inputs, rows, torch.full_like(rows, at), state)
        mentions, log_p = self._point(choices, z, inputs, rows, kinds, last)
        return z, inputs, mentions, log_p.exp()
