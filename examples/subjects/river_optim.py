"""regretcheck conform ftrl-proximal -- python river_optim.py; also adagrad"""

from typing import Any

from river import optim

import regretcheck


class RiverOptimiser:
    def __init__(self, algorithm: str, size: int, domain: str, **keys: Any) -> None:
        self.point: Any = dict.fromkeys(range(size), 0.0)
        self.optimiser: optim.base.Optimizer
        if algorithm == "ftrl-proximal":
            self.optimiser = optim.FTRLProximal(keys["alpha"], keys["beta"], keys["l1"], keys["l2"])
        elif domain == "free" and keys["eps1"] > 0 and keys["eps2"] == 0:
            self.optimiser = optim.AdaGrad(keys["eta"], eps=keys["eps1"])
        else:
            raise regretcheck.Unsupported

    def predict(self) -> list[float]:
        return list(self.point.values())

    def update(self, gradient: list[float]) -> None:
        entries: Any = dict(enumerate(gradient))
        self.point = self.optimiser.step(self.point, entries)


if __name__ == "__main__":
    regretcheck.serve(RiverOptimiser)
