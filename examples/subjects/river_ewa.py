"""regretcheck conform hedge -- python river_ewa.py"""

from typing import Any

from river import ensemble, optim

import regretcheck

LOSSES = {"absolute": optim.losses.Absolute, "square": optim.losses.Squared}


class Expert(int):
    """Gives one coordinate of x as its advice."""

    def predict_one(self, x: Any) -> Any:
        return x[self]

    def learn_one(self, x: Any, y: float) -> None:
        pass


class RiverHedge:
    def __init__(self, size: int, eta: float, loss: str) -> None:
        if loss not in LOSSES:
            raise regretcheck.Unsupported
        experts: list[Any] = [Expert(index) for index in range(size)]
        self.model = ensemble.EWARegressor(experts, LOSSES[loss](), eta)

    def predict(self, x: Any) -> Any:
        return self.model.predict_one(x)

    def update(self, x: Any, y: float) -> None:
        self.model.learn_one(x, y)


if __name__ == "__main__":
    regretcheck.serve(RiverHedge)
