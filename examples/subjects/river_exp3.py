"""regretcheck conform exp3-auer -- python river_exp3.py"""

from typing import Any

from river import bandit
from wire import Message, serve


class Run:
    def __init__(self, start: Message) -> None:
        self.arms: list[Any] = list(range(start["size"]))
        self.policy = bandit.Exp3(gamma=start["gamma"], seed=1)

    def predict(self, message: Message) -> Message:
        action = self.policy.pull(self.arms)
        # river has no public way to read the probabilities that it drew from.
        return {"action": action, "weights": [self.policy._probabilities[i] for i in self.arms]}

    def update(self, message: Message) -> None:
        self.policy.update(message["action"], 1 - message["loss"])


serve(lambda start: Run(start) if start["algorithm"] == "exp3-auer" else None)
