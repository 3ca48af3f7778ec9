"""Trains glb-face's network on the pictures that come in on standard input. Run it through `cargo xtask train-face`."""

import argparse
import sys
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from export import export, waves
from face_examples import Crops, crops, read_examples
from face_network import CHANNELS, MAP_SIDE, SIDE, FaceNetwork
from face_painter import painted_example
from muon import Muon

# Of each batch: rendered faces, rendered heads without one, and painted heads.
BATCH = (17, 6, 9)
PAINTED = 2500
REPORT = 250
WARM_UP = 60
# The share of the run over which the rate falls to nothing.
COOL_DOWN = 0.7
MUON_RATE = 0.01
ADAM_RATE = 0.003
# The deviation of a landmark's Gaussian, in cells.
BLUR = 0.7


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, help="the file of weights to write")
    parser.add_argument("--steps", type=int, default=2000)
    return parser.parse_args()


def losses(presence: Tensor, heat: Tensor, batch: Crops) -> Tensor:
    cells = (torch.arange(MAP_SIDE) + 0.5) * 2 / MAP_SIDE - 1
    across, down = (
        (-(((cells - batch.places[..., axis, None]) * MAP_SIDE / 2 / BLUR) ** 2) / 2).clamp(min=-25).softmax(2) for axis in (0, 1)
    )
    entropy = -((down[..., None] * across[:, :, None]).flatten(2) * heat.float().flatten(2).log_softmax(2)).sum(2)
    known, (is_face, is_told) = batch.places[..., 2], batch.presence.T
    told = functional.binary_cross_entropy_with_logits(presence.float().flatten(), 0.01 + 0.98 * is_face, is_told)
    return torch.stack([(entropy * known).sum() / known.sum(), told])


def main() -> None:
    options, dice = arguments(), Random(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rendered = read_examples(sys.stdin.buffer)
    stocks = [[it for it in rendered if it.has_face == wanted] for wanted in (True, False)]
    stocks.append([painted_example(dice) for _ in range(PAINTED)])
    network = FaceNetwork()
    network.to(memory_format=torch.channels_last)
    hidden = [weight for weight in network.parameters() if weight.dim() > 1 and min(weight.shape[:2]) >= 16]
    others = [weight for weight in network.parameters() if all(weight is not it for it in hidden)]
    muon, adam = Muon(hidden), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)
    totals = torch.zeros(2)
    for step in range(1, options.steps + 1):
        examples = [it for stock, count in zip(stocks, BATCH, strict=True) for it in dice.choices(stock, k=count)]
        batch = crops(dice.sample(examples, len(examples)))
        with torch.autocast("cpu", torch.bfloat16):
            presence, heat = network(batch.pixels.contiguous(memory_format=torch.channels_last))
        terms = losses(presence, heat, batch)
        network.zero_grad()
        torch.autograd.backward(terms.sum())
        rate = min(step / WARM_UP, 1, (1 - step / options.steps) / COOL_DOWN)
        adam.param_groups[0]["lr"] = ADAM_RATE * rate
        muon.step(MUON_RATE * rate)
        adam.step()
        totals += terms.detach() / REPORT
        if step % REPORT == 0:
            print(f"step {step}: landmarks {totals[0]:.3f} presence {totals[1]:.3f}", file=sys.stderr)
            totals.zero_()
    export(network, [waves(1, SIDE, SIDE, CHANNELS).permute(0, 3, 1, 2)], options.output)


if __name__ == "__main__":
    main()
