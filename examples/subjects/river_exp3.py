"""regretcheck conform exp3-auer -- python river_exp3.py"""

from typing import Any

from river import bandit

import regretcheck


class RiverExp3:
    def __init__(self, size: int, gamma: float) -> None:
        self.arms: list[Any] = list(range(size))
        self.policy = bandit.Exp3(gamma=gamma, seed=1)

    def predict(self) -> dict[str, Any]:
        action = self.policy.pull(self.arms)
        # river has no public way to read the probabilities that it drew from.
        return {"action": action, "weights": [self.policy._probabilities[i] for i in self.arms]}

    def update(self, action: int, loss: float) -> None:
        self.policy.update(action, 1 - loss)


if __name__ == "__main__":
    regretcheck.serve(RiverExp3)
