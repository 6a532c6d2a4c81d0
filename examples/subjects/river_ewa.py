"""regretcheck conform hedge -- python river_ewa.py"""

from typing import Any

from river import base, ensemble, optim
from wire import Message, serve

LOSSES = {"absolute": optim.losses.Absolute, "square": optim.losses.Squared}


class Expert(base.Regressor):
    """Gives one feature as its advice."""

    def __init__(self, index: int) -> None:
        self.index = index

    def learn_one(self, x: Any, y: Any) -> None:
        pass

    def predict_one(self, x: Any) -> Any:
        return x[self.index]


class Run:
    def __init__(self, start: Message) -> None:
        experts: list[base.Regressor] = [Expert(index) for index in range(start["size"])]
        self.model = ensemble.EWARegressor(experts, LOSSES[start["loss"]](), start["eta"])

    def predict(self, message: Message) -> Message:
        self.x = dict(enumerate(message["x"]))
        return {"prediction": self.model.predict_one(self.x)}

    def update(self, message: Message) -> None:
        self.model.learn_one(self.x, message["y"])


def start(message: Message) -> Run | None:
    is_supported = message["algorithm"] == "hedge" and message["loss"] in LOSSES
    return Run(message) if is_supported and "eta" in message else None


serve(start)
