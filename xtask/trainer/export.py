"""Writes a network's weights as `crates/glbcore/src/inference/layer.rs` reads them."""

import copy
import json
import math
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

LANES = 16
LAYERS = nn.Conv2d, nn.BatchNorm2d, nn.Linear, nn.LayerNorm
# About this many numbers of each output are kept, for the test that the tools compute what PyTorch does.
CHECKED = 40


def waves(*shape: int) -> Tensor:
    """A made-up input from -1 to 1, which that test makes too."""
    return (0.37 * torch.arange(math.prod(shape), dtype=torch.float64)).sin().float().reshape(shape)


def record(bias: Tensor, rows: Tensor, size: int = 1, stride: int = 1) -> Tensor:
    inputs, outputs = rows.shape
    header = functional.pad(torch.tensor([inputs, outputs, size, stride], dtype=torch.float32), (0, LANES - 4))
    padded = functional.pad(torch.cat([bias[None], rows]), (0, -outputs % LANES))
    return torch.cat([header, padded.reshape(inputs + 1, -1, LANES).transpose(0, 1).flatten()])


def layer_record(layer: nn.Module, following: nn.Module | None) -> Tensor:
    if isinstance(layer, nn.Linear):
        return record(layer.bias, layer.weight.T)
    if isinstance(layer, nn.LayerNorm):
        return record(layer.bias, layer.weight[None])
    assert isinstance(layer, nn.Conv2d)
    if isinstance(following, nn.BatchNorm2d):
        layer = nn.utils.fuse_conv_bn_eval(layer, following)
    assert layer.bias is not None
    return record(layer.bias, layer.weight.permute(2, 3, 1, 0).flatten(0, 2), layer.kernel_size[0], layer.stride[0])


@torch.no_grad()
def export(network: nn.Module, inputs: list[Tensor], path: Path) -> None:
    """Tables come first, and then the layers in the order in which they run. The outputs for `inputs` go beside them."""
    network = copy.deepcopy(network).eval()
    layers: list[nn.Module] = []
    tables: list[Tensor] = []
    for module in network.modules():
        if isinstance(module, LAYERS):
            module.register_forward_pre_hook(lambda layer, _: layers.append(layer))
        else:
            tables.extend(module.parameters(recurse=False))
    outputs = [(it.permute(0, 2, 3, 1) if it.dim() == 4 else it).flatten() for it in network(*inputs)]
    records = [record(torch.zeros(table.shape[1]), table) for table in tables]
    pairs = zip(layers, [*layers[1:], None], strict=True)
    records += [layer_record(layer, following) for layer, following in pairs if not isinstance(layer, nn.BatchNorm2d)]
    path.write_bytes(torch.cat(records).numpy().astype("<f4").tobytes())
    checked = [[round(number, 4) for number in output[:: len(output) // CHECKED + 1].tolist()] for output in outputs]
    path.with_suffix(".json").write_text(json.dumps(checked) + "\n")
