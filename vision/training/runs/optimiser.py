"""Muon for the convolutions and AdamW for the rest.

Torch's own Muon takes only matrices, and works in bfloat16, which most CPUs emulate slowly.
"""

import torch


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Five Newton-Schulz steps, with the coefficients published for Muon."""
    tall = matrix.shape[0] > matrix.shape[1]
    result: torch.Tensor = matrix.T if tall else matrix
    result = result / (result.norm() + 1e-7)
    for _ in range(5):
        gram = result @ result.T
        result = 3.4445 * result + (2.0315 * gram @ gram - 4.775 * gram) @ result
    return result.T if tall else result


class _Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[torch.nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0, "momentum": 0.9, "weight_decay": 0.05})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                gradient = weight.grad.reshape(len(weight), -1)
                trend = self.state[weight].setdefault("trend", torch.zeros_like(gradient))
                trend.mul_(group["momentum"]).add_(gradient)
                update = _orthogonalised(gradient + group["momentum"] * trend)
                # Scaled to the size of an AdamW update, so that both share one learning rate.
                rate = group["lr"] * 0.2 * max(update.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.reshape(weight.shape), alpha=rate)


def optimisers(network: torch.nn.Module) -> list[torch.optim.Optimizer]:
    # The classifier's widening layer would cost more to orthogonalise than all the rest.
    hidden = {name: p for name, p in network.named_parameters() if name.endswith("conv.weight") and len(p) <= 256}
    others = [p for name, p in network.named_parameters() if name not in hidden]
    return [_Muon(list(hidden.values())), torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0)]
