"""regretcheck conform ucb1 -- python river_ucb.py"""

from typing import Any

from river import bandit

import regretcheck


class RiverUcb:
    def __init__(self, size: int, scale: float) -> None:
        self.arms: list[Any] = list(range(size))
        self.policy = bandit.UCB(delta=scale, seed=1)

    def predict(self) -> Any:
        return self.policy.pull(self.arms)

    def update(self, action: int, loss: float) -> None:
        self.policy.update(action, 1 - loss)


if __name__ == "__main__":
    regretcheck.serve(RiverUcb)
