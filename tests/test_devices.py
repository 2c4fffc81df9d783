"""Without a GPU, check that its path keeps tensors together: CPU tensors are marked as being on it, by CUDA's rules."""

import shutil
from dataclasses import replace

import pytest
import samples
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

import graphsvc
from graphsvc import hardware
from graphsvc.e2e import config as e2e
from graphsvc.khan import config as khan

CUDA, CPU = torch.device("cuda"), torch.device("cpu")
MAY_MIX = ("copy_", "_has_compatible_shallow_copy_type", "__set__", "backward")


def on_gpu(tensor):
    return hasattr(tensor.untyped_storage(), "marked")


class MarkedAsCuda(TorchFunctionMode):
    def __init__(self):
        self.products = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        leaves = tree_leaves((args, kwargs))
        tensors = [x for x in leaves if isinstance(x, torch.Tensor) and not x.is_sparse]
        there = any(map(on_gpu, tensors))
        if name == "__get__" and there and function.__self__.__name__ in ("device", "is_cpu"):
            return {"device": CUDA, "is_cpu": False}[function.__self__.__name__]
        if name == "_parse_to":
            return function(*args, **kwargs)
        named = [CPU] if name == "cpu" else [x for x in leaves if isinstance(x, torch.device)]
        if name in ("__getitem__", "__setitem__", "index_put"):  # indexes may stay on the CPU
            indexes = [id(x) for x in tree_leaves(args[1])]
            assert on_gpu(args[0]) or not there, f"{name} of a CPU tensor by one on the GPU"
            tensors = [x for x in tensors if id(x) not in indexes]
        if there and name not in MAY_MIX:
            assert name not in ("numpy", "__array__"), "NumPy cannot read a tensor on the GPU"
            assert all(on_gpu(x) or not x.dim() for x in tensors), f"{name} mixes devices"
            self.products += name == "linear"
        args, kwargs = tree_map(lambda x: CPU if isinstance(x, torch.device) else x, (args, kwargs))
        result, goes = function(*args, **kwargs), named[0].type == "cuda" if named else there
        if name in ("to", "cpu") and goes != there:
            result = result.clone()
        for tensor in tree_leaves(result) if goes and name != "copy_" else ():
            if isinstance(tensor, torch.Tensor) and not tensor.is_sparse:
                tensor.untyped_storage().marked = True
        return result


@pytest.fixture
def gpu(monkeypatch):
    if torch.cuda.is_available():
        pytest.skip("the other tests run on the real one")
    choices, cores = (hardware.device, hardware.matmul_dtype, hardware.weight_steps), torch.get_num_threads()
    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
        for choice in choices:
            choice.cache_clear()
            choice()
    torch.set_num_threads(1)  # the marks are made in this thread only
    with MarkedAsCuda() as mode:
        yield mode
    torch.set_num_threads(cores)
    for choice in choices:
        choice.cache_clear()


def test_the_marks_catch_a_tensor_that_was_left_behind(gpu):
    with pytest.raises(AssertionError, match="mixes"):
        torch.ones(2, device=hardware.device()) + torch.ones(2)


@pytest.mark.filterwarnings("ignore:.*CUDA is not available")
def test_train_embed_and_predict_keep_their_tensors_together(database, gpu, tiny_bart, tmp_path, write):
    backbone, folder = str(shutil.copytree(tiny_bart, tmp_path / "bart")), tmp_path / "model"
    graphsvc.ingest_graph([write("clubs.tsv", samples.tsv(samples.clubs()))], "clubs")
    assert graphsvc.embed(["clubs"], dim=8, epochs=1)[0].mrr
    graphsvc.ingest_dataset("seesaw", samples.seesaw(tmp_path / "data", stories=5))
    for name, labels in (("sides", ("left", "right")), ("tone", ("hyperpartisan", "mainstream"))):
        rows = samples.labelled_csv(24).replace("left", labels[0]).replace("right", labels[1])
        graphsvc.ingest_dataset(name, write(f"{name}.csv", rows))
        config = replace(khan.DEFAULT if name == "sides" else khan.PAPER, backbone=backbone, dim=16)
        graphsvc.train_khan(folder, config, khan.Schedule(epochs=1), collection=name)
    for config in (replace(e2e.PAPER, context=0), e2e.FAST):
        config = replace(config, backbone=backbone, graph_width=32)
        graphsvc.train_e2e(folder, config, e2e.Schedule(epochs=1), overwrite=True)
    before = gpu.products
    (prediction,) = graphsvc.predict(samples.EXAMPLE, model=folder, save=False, explain=True)
    assert prediction.leaning.label in ("left", "right")
    assert gpu.products > before
