"""regretcheck conform perceptron -- python river_perceptron.py"""

from river import linear_model, optim
from wire import Message, serve


class Run:
    def __init__(self, start: Message) -> None:
        self.model = linear_model.Perceptron()
        if not start.get("intercept"):
            self.model.intercept_lr = optim.schedulers.Constant(0)

    def predict(self, message: Message) -> Message:
        self.x = dict(enumerate(message["x"]))
        return {"prediction": 1 if self.model.predict_one(self.x) else -1}

    def update(self, message: Message) -> None:
        self.model.learn_one(self.x, message["y"] > 0)


serve(lambda start: Run(start) if start["algorithm"] == "perceptron" else None)
