"""An entity's party from its neighbours (section 6.2). A score above 0 says Republican, and one below 0 Democratic."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from graphsvc.analysis.shares import share
from graphsvc.store.database import Row

ROUNDS, MASKS = 8, 30


class Network:
    """`support` and `opposition` count statements in both directions; `party` is 1, -1, or 0 for unknown."""

    def __init__(self, ties: pd.DataFrame, parties: Mapping[str, str]) -> None:
        ends, self.names = pd.factorize(pd.concat((ties["source"], ties["target"])), sort=True)
        shape, pairs = (len(self.names),) * 2, tuple(ends.reshape(2, -1))
        directed = (sparse.csr_array((ties[kind].to_numpy(float), pairs), shape) for kind in ("support", "opposition"))
        self.support, self.opposition = (matrix + matrix.T for matrix in directed)
        self.party = np.array([{"R": 1.0, "D": -1.0}.get(parties.get(name, ""), 0.0) for name in self.names])

    def vote(self, known: np.ndarray) -> np.ndarray:
        """The paper's: a vote from each neighbour of known party for support, and one against for opposition."""
        return (self.support.sign() - self.opposition.sign()) @ known

    def spread(self, known: np.ndarray) -> np.ndarray:
        """Log odds, by belief propagation. Unlike the vote it weighs each kind of tie by what it tells among the known
        (blame is common inside a party, praise across parties is rare), and it passes through topics and bodies.
        """
        trust = []
        for counts in (self.support, self.opposition):
            agree, all_known = known @ counts.sign() @ known, abs(known) @ counts.sign() @ abs(known)
            prior = 0.5 if counts is self.support else -0.5
            trust.append(np.arctanh((agree + 20 * prior) / (all_known + 20)))
        coupling = sparse.coo_array(trust[0] * self.support.sqrt().tanh() + trust[1] * self.opposition.sqrt().tanh())
        source, target, strength = coupling.row, coupling.col, np.tanh(coupling.data)
        reverse = np.empty_like(source)
        reverse[np.lexsort((target, source))] = np.lexsort((source, target))
        messages, field = np.zeros(len(source)), 0 * known
        for _ in range(ROUNDS):
            belief = np.where(known[source] != 0, known[source], np.tanh(field[source] - messages[reverse]))
            messages = (messages + np.arctanh(strength * belief)) / 2
            field = np.bincount(target, messages, len(known))
        return 2 * field


def ideology(network: Network, limit: int) -> Iterator[Row]:
    """The entities of no known party that have most neighbours."""
    neighbours = (network.support + network.opposition).sign().sum(1)
    votes, odds = network.vote(network.party), network.spread(network.party)
    for at in [at for at in np.argsort(-neighbours, kind="stable") if not network.party[at]][:limit]:
        score = round(float(np.tanh(odds[at] / 2)), 2)
        lean = "R" if score > 0 else "D" if score < 0 else None
        yield {
            "entity": network.names[at],
            "leans": lean,
            "score": score,
            "votes": int(votes[at]),
            "neighbours": int(neighbours[at]),
        }


def masking(network: Network) -> Iterator[Row]:
    """Figure 6: both methods on the same masks. A tie counts as half right. The interval is over entities."""
    people, rng = np.flatnonzero(network.party), np.random.default_rng(0)
    for percent in range(10, 100, 10) if len(people) > 1 else ():
        masks = [rng.choice(people, max(1, len(people) * percent // 100), replace=False) for _ in range(MASKS)]
        for name, method in (("vote", network.vote), ("spread", network.spread)):
            right = []
            for mask in masks:
                known = network.party.copy()
                known[mask] = 0
                right.append((1 + np.sign(method(known)[mask]) * network.party[mask]) / 2)
            yield {"masked": percent, "method": name} | share(np.concatenate(right), np.concatenate(masks))
