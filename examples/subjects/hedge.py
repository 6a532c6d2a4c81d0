"""A template with no dependencies. Put your own learner in place of `Hedge`.

regretcheck conform hedge -- python3 hedge.py
"""

import json
import math
import sys
from collections.abc import Callable

LOSSES: dict[str, Callable[[float, float], float]] = {
    "absolute": lambda p, y: abs(p - y),
    "square": lambda p, y: (p - y) ** 2,
    "entropy": lambda p, y: -y * math.log(p) - (1 - y) * math.log(1 - p),
}


class Hedge:
    def __init__(self, size: int, eta: float) -> None:
        self.eta = eta
        self.totals = [0.0] * size

    def weights(self) -> list[float]:
        best = min(self.totals)
        weights = [math.exp(-self.eta * (total - best)) for total in self.totals]
        mass = sum(weights)
        return [weight / mass for weight in weights]

    def learn(self, losses: list[float]) -> None:
        self.totals = [total + loss for total, loss in zip(self.totals, losses, strict=True)]


def reply(**message: object) -> None:
    print(json.dumps(message), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        reply(type="hello", protocol=1)
    elif message["type"] == "start":
        if message["algorithm"] != "hedge" or "eta" not in message:
            reply(type="unsupported")
            continue
        learner, loss = Hedge(message["size"], message["eta"]), message["loss"]
        reply(type="ready")
    elif message["type"] == "predict" and loss == "linear":
        reply(type="play", weights=learner.weights())
    elif message["type"] == "predict":
        advice, weights = message["x"], learner.weights()
        reply(type="play", prediction=sum(w * x for w, x in zip(weights, advice, strict=True)))
    elif loss == "linear":
        learner.learn(message["losses"])
    else:
        learner.learn([LOSSES[loss](x, message["y"]) for x in advice])
