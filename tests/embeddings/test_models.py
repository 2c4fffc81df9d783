import numpy as np
import pytest
import torch

from graphsvc.embeddings.interactions import INTERACTIONS
from graphsvc.embeddings.model import DistanceModel
from graphsvc.embeddings.ranking import Ranker, both_ways


def rotate(h, r, t):
    h, t = (x[: len(r)] + 1j * x[len(r) :] for x in (h, t))
    return -np.sum(np.abs(h * np.exp(1j * r) - t) ** 2)


def mode(h, r, t):
    return -np.sum((h * r - t) ** 2)


def hake(h, r, t):
    (h_m, h_p), (r_m, r_p), (t_m, t_p) = (np.split(x, 2) for x in (h, r, t))
    return -np.sum((h_m * r_m - t_m) ** 2) - np.sum(np.sin((h_p + r_p - t_p) / 2) ** 2)


def random_model(method, dim):
    model = DistanceModel(30, 3, method, dim)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model.eval().requires_grad_(False)


@pytest.mark.parametrize("formula", [rotate, mode, hake])
@pytest.mark.parametrize("dim", [6, 128, 512])
def test_each_score_is_its_formula(formula, dim):
    model = random_model(formula.__name__, dim)
    entities, relations, bias = (
        model.entities().numpy(),
        model.relations().numpy(),
        model.bias(torch.arange(30)).numpy(),
    )
    expected = [formula(entities[4], relations[3], entities[tail]) + bias[tail] for tail in range(30)]
    np.testing.assert_allclose(model.score_t(torch.tensor([[4, 3]]))[0], expected, atol=2e-3)
    np.testing.assert_allclose(
        model.score_hrt(torch.tensor([[4, 3, tail] for tail in range(30)]))[:, 0], expected, atol=2e-3
    )


@pytest.mark.parametrize("method", INTERACTIONS)
@pytest.mark.parametrize("tied", [False, True])
def test_ranks_agree_with_pykeens_evaluator(method, tied):
    from pykeen.evaluation import RankBasedEvaluator

    model = random_model(method, 8)
    if tied:
        model.entities.weight[10:], model.popularity[10:] = 0, 0
    known = torch.stack([torch.randint(size, (300,)) for size in (30, 3, 30)], 1).unique(dim=0)
    test = known[::4]
    ours = Ranker(known, 30).metrics(model.score_t, test)
    theirs = RankBasedEvaluator().evaluate(
        model, test, additional_filter_triples=[known], batch_size=16, use_tqdm=False
    )
    for name, value in vars(ours).items():
        assert value == pytest.approx(theirs.get_metric(f"both.realistic.{name}"), abs=2e-4), name


def test_a_fact_is_asked_in_both_directions():
    assert both_ways(torch.tensor([[5, 1, 7]])).tolist() == [[5, 2, 7], [7, 3, 5]]
