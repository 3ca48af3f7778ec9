"""Trains the recogniser on the views that come in on standard input. Run it through `cargo xtask train`."""

import argparse
import sys
import time
from pathlib import Path

import torch

from batches import Header, batches
from export import export, waves
from losses import WEIGHTS, losses
from muon import Muon
from network import PIXEL_CHANNELS, PLACE_CHANNELS, PROBE_CHANNELS, Network

# Steps between two lines of progress, and between two saves.
REPORT = 250
SAVE = 1500
WARM_UP = 100
# The share of the run over which the rate falls to nothing.
COOL_DOWN = 0.7
MUON_RATE = 0.008
ADAM_RATE = 0.002


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, help="the file of weights to write")
    parser.add_argument("--checkpoint", type=Path, help="also save the weights here, for --start")
    parser.add_argument("--start", type=Path, help="go on from this checkpoint")
    parser.add_argument("--minutes", type=float, default=55, help="how long to train")
    parser.add_argument("--rate", type=float, default=1, help="a factor on the learning rates")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    options, header = arguments(), Header.read(sys.stdin.buffer)
    torch.manual_seed(0)
    torch.set_num_threads(options.threads)
    network = Network(header.side, header.kinds, header.joints, header.parts)
    if options.start:
        network.load_state_dict(torch.load(options.start))
    network.to(memory_format=torch.channels_last)
    hidden = network.hidden_weights()
    others = [weight for weight in network.parameters() if all(weight is not it for it in hidden)]
    muon, adam = Muon(hidden), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)
    made_up = [127 * waves(1, header.side, header.side, PIXEL_CHANNELS)]
    made_up += [waves(1, header.side // 4, header.side // 4, PLACE_CHANNELS), waves(1, 100, PROBE_CHANNELS)]
    totals, started = dict.fromkeys(WEIGHTS, 0.0), time.monotonic()
    for step, batch in enumerate(batches(sys.stdin.buffer, header), 1):
        with torch.autocast("cpu", torch.bfloat16):
            answers = network(batch.pixels, batch.places, batch.probes)
        terms = losses(answers, batch)
        network.zero_grad()
        torch.autograd.backward([WEIGHTS[name] * term for name, term in terms.items()])
        left = 1 - (time.monotonic() - started) / (60 * options.minutes)
        rate = options.rate * min(step / WARM_UP, 1, max(0, left) / COOL_DOWN)
        adam.param_groups[0]["lr"] = ADAM_RATE * rate
        if torch.nn.utils.clip_grad_norm_(network.parameters(), 5).isfinite():
            muon.step(MUON_RATE * rate)
            adam.step()
        totals = {name: total + terms[name].item() / REPORT for name, total in totals.items()}
        if step % REPORT == 0:
            print(f"step {step}, {1 - left:.0%}:", *(f"{name} {it:.3f}" for name, it in totals.items()), file=sys.stderr)
            totals = dict.fromkeys(WEIGHTS, 0.0)
        if step % SAVE == 0 or left <= 0:
            if options.checkpoint:
                torch.save(network.state_dict(), options.checkpoint)
            export(network, made_up, options.output)
        if left <= 0:
            return


if __name__ == "__main__":
    main()
