"""The two nets in PyTorch, their loss functions, and the optimiser."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def _layer(inputs: int, outputs: int, stride: int = 1, padding: int = 1) -> nn.Module:
    convolve = nn.Conv2d(inputs, outputs, 3, stride, padding, bias=False)
    return nn.Sequential(convolve, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Skip(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def _pair(width: int) -> nn.Module:
    return _Skip(_layer(width, width), _layer(width, width))


def finder() -> nn.Module:
    """For each cell: the odds of a die's middle, its offset across and down, and its log size."""
    marks = nn.ConvTranspose2d(48, 4, 2, 2)
    marks.bias.data = torch.tensor([-3.0, 0, 0, 0])
    marks.weight.data *= 0.1
    layers = [_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 32), _layer(32, 48, 2)]
    return nn.Sequential(*layers, _pair(48), _layer(48, 48), marks)


class Counter(nn.Module):
    """The odds of no die, of each face, and of a foreign die.

    While it learns it also charts the pips, which teaches it far more than one answer a picture.
    """

    def __init__(self) -> None:
        super().__init__()
        self.see = nn.Sequential(_layer(3, 24, 2), _layer(24, 48, 2), _pair(48))
        self.chart = nn.Sequential(nn.Conv2d(48, 12, 1), nn.PixelShuffle(2))
        layers = [_layer(48, 80, 2), _layer(80, 80), _layer(80, 96, 2), _layer(96, 128, padding=0)]
        self.count = nn.Sequential(*layers, nn.Flatten(), nn.Linear(128, 8))

    def forward(self, pictures: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        seen = self.see(pictures)
        return (self.count(seen), self.chart(seen)) if self.training else self.count(seen)


def finder_loss(marks: Tensor, truth: Tensor) -> Tensor:
    heat = truth[:, 0]
    missed = functional.binary_cross_entropy_with_logits(marks[:, 0], heat, reduction="none")
    missed = missed * ((marks[:, 0].sigmoid() - heat).abs() + 0.02)  # bare table is easy
    off = (marks[:, 1:] - truth[:, 1:]).abs()
    misplaced = (0.3 * (off[:, 0] + off[:, 1]) + 1.5 * off[:, 2]) * heat * (heat > 0.3)
    return (4 * missed.sum() + misplaced.sum()) / (heat.sum() + 1)


def counter_loss(answer: tuple[Tensor, Tensor], faces: Tensor, charts: Tensor) -> Tensor:
    odds, charted = answer
    weight = (charts >= 0) * torch.tensor([8, 1, 0.5]).view(3, 1, 1)
    astray = functional.binary_cross_entropy_with_logits(charted, charts.clamp(0), weight)
    return functional.cross_entropy(odds, faces, label_smoothing=0.005) + 2 * astray


class Muon(torch.optim.Optimizer):
    """Momentum, with each step made orthogonal. PyTorch's own takes no convolutions."""

    def __init__(self, weights: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                slope = weight.grad.flatten(1)
                speed = self.state[weight].setdefault("speed", torch.zeros_like(slope))
                speed.lerp_(slope, 0.07)
                move = _orthogonal(slope.lerp(speed, 0.93)).view(weight.shape)
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(move, alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration, with Keller Jordan's coefficients."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
