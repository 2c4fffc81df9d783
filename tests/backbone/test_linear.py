import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.backbone import linear
from graphsvc.backbone.layers import attend
from graphsvc.backbone.linear import Adapted, for_prediction
from graphsvc.batching import batched_by_size
from graphsvc.hardware import device, weight_steps


def merged(monkeypatch, steps):
    if steps and steps > (weight_steps() or 0):
        pytest.skip("this hardware has no such products")
    monkeypatch.setattr(linear, "weight_steps", lambda: steps)
    torch.manual_seed(0)
    frozen = torch.nn.Linear(96, 40).to(device())
    layer = Adapted(frozen, rank=4).to(device())
    torch.nn.init.normal_(layer.up, std=0.1)
    weight = (frozen.weight + layer.up.T @ layer.down.weight).detach()
    return for_prediction(layer), lambda x: x @ weight.T, frozen.bias.detach()


@pytest.mark.parametrize("steps", [127, 63, None])
def test_a_merged_map_is_near_the_plain_one_for_rows_of_any_size(monkeypatch, steps):
    layer, plain, bias = merged(monkeypatch, steps)
    x = (torch.randn(5, 96) * torch.tensor([0.1, 1, 30, 1e4, 0])[:, None]).to(device())
    error = (layer(x) - bias - plain(x)).norm(dim=1)
    assert (error <= 0.025 * plain(x).norm(dim=1) + 0.005).all()


def test_a_row_does_not_depend_on_its_neighbours(monkeypatch):
    layer, *_ = merged(monkeypatch, 63)
    x = torch.randn(40, 96) * torch.logspace(-3, 3, 40)[:, None]
    assert torch.equal(layer(x), torch.cat([layer(row[None]) for row in x]))


@pytest.mark.parametrize("keys", [7, 300])
def test_attention_is_the_plain_formula(keys):
    torch.manual_seed(0)
    q, k, v, bias = (torch.randn(2, *shape).bfloat16() for shape in ((5, 16), (keys, 16), (keys, 16), (5, keys)))
    bias[:, :, 0] = -torch.inf
    plain = (q.float() @ k.float().mT / 4 + bias).softmax(2) @ v.float()
    with torch.no_grad():
        assert torch.allclose(attend(q, k, v, bias).float(), plain, atol=0.03)


@given(st.lists(st.integers(0, 20)), st.integers(1, 30))
def test_batches_keep_the_order_and_the_limit(sizes, most):
    batches = list(batched_by_size(sizes, int, most))
    assert [size for batch in batches for size in batch] == sizes
    assert all(len(batch) == 1 or 0 <= sum(batch) <= most for batch in batches)
