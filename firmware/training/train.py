"""Train one of the reader's nets, from a seed, on one core. The finder comes first."""

import copy
import os
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from dicebox_tower.nets import MODEL, Finder
from torch import Tensor, nn

from . import nets, samples
from .decoys import as_found
from .paints import Floats, Rng
from .photos import photographs
from .scenes import Scene, scene

_SHARD = 1000  # scenes to a file in the cache


@dataclass(frozen=True)
class Recipe:
    """How one net is trained."""

    net: Callable[[], nn.Module]
    sample: Callable[[Rng, Scene], tuple[Floats | int, ...]]
    loss: Callable[..., Tensor]
    batch: int
    steps: int
    rate: float
    real: float  # the share of samples cut from photographs


RECIPES = {
    "finder": Recipe(nets.finder, samples.tile, nets.finder_loss, 16, 12_000, 0.01, 0.15),
    "counter": Recipe(nets.Counter, samples.close_up, nets.counter_loss, 64, 26_000, 0.006, 0.22),
}


def drawn(seed: int, count: int, cache: Path) -> Iterator[Scene]:
    for shard in range(count // _SHARD):
        file = cache / f"{seed}-{shard}.pickle"
        if not file.exists():
            rng = np.random.default_rng([seed, shard])
            cache.mkdir(parents=True, exist_ok=True)
            part = file.with_suffix(f".{os.getpid()}")  # the other net may be training too
            part.write_bytes(pickle.dumps([scene(rng) for _ in range(_SHARD)]))
            part.replace(file)
        yield from pickle.loads(file.read_bytes())


def next_batch(
    rng: Rng, recipe: Recipe, made: list[Scene], real: list[Scene]
) -> tuple[Tensor, ...]:
    piles = [real if real and rng.random() < recipe.real else made for _ in range(recipe.batch)]
    batch = [recipe.sample(rng, pile[rng.integers(len(pile))]) for pile in piles]
    pictures, *answers = (torch.from_numpy(np.array(part)) for part in zip(*batch, strict=True))
    return pictures.permute(0, 3, 1, 2), *answers


def train(
    rng: Rng, recipe: Recipe, steps: int, made: list[Scene], real: list[Scene], file: Path
) -> None:
    net = recipe.net().to(memory_format=torch.channels_last)
    # Muon gets much further than Adam in the few steps that a CPU has time for.
    inner = [p for p in net.parameters() if p.shape[2:] == (3, 3)][1:]
    others = [p for p in net.parameters() if all(p is not q for q in inner)]
    optimisers = [
        nets.Muon(inner, lr=recipe.rate, weight_decay=0.03),
        torch.optim.AdamW(others, lr=3e-3, weight_decay=0.01, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda n: min((n + 1) / 50, 1 - n / steps))
        for o in optimisers
    ]
    recent = []
    for step in range(1, steps + 1):
        pictures, *answers = next_batch(rng, recipe, made, real)
        loss = recipe.loss(net(pictures), *answers)
        net.zero_grad()
        loss.backward()
        for stepper in (*optimisers, *schedules):
            stepper.step()
        recent.append(loss.item())
        if step % 500 == 0 or step == steps:
            click.echo(f"step {step}: loss {np.mean(recent):.4f}, {time.process_time():.0f} s")
            recent.clear()
            export(copy.deepcopy(net).eval(), pictures, file)


def export(net: nn.Module, example: Tensor, file: Path) -> None:
    free = {0: "batch", 2: "height", 3: "width"}
    torch.onnx.export(
        net.to(memory_format=torch.contiguous_format),
        (example[:1].contiguous(),),
        file,
        input_names=["picture"],
        dynamic_axes={"picture": free if file.stem == "finder" else {0: "batch"}},
        opset_version=13,
        dynamo=False,
    )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.option("--photos", type=click.Path(exists=True, path_type=Path), help="tray-train.")
@click.option("--cache", type=Path, required=True, help="Where drawn scenes are kept.")
@click.option("--out", type=Path, default=MODEL, help="The folder for NAME.onnx.")
@click.option("--scenes", type=click.IntRange(_SHARD), default=12_000)
@click.option("--steps", type=click.IntRange(1), help="Default: as for the model that is shipped.")
@click.option("--seed", default=1)
def main(
    name: str,
    photos: Path | None,
    cache: Path,
    out: Path,
    scenes: int,
    steps: int | None,
    seed: int,
) -> None:
    if photos and photos.resolve().name.endswith("-check"):
        raise click.BadParameter("a -check folder is for measuring only", param_hint="--photos")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    recipe, rng = RECIPES[name], np.random.default_rng(seed)
    finder = Finder(out) if name == "counter" else None
    made = list(drawn(seed, scenes, cache))
    real = photographs(photos) if photos else []
    if finder:
        made, real = ([as_found(finder, scene) for scene in pile] for pile in (made, real))
    out.mkdir(parents=True, exist_ok=True)
    train(rng, recipe, steps or recipe.steps, made, real, out / f"{name}.onnx")


if __name__ == "__main__":
    main()
