"""regretcheck conform perceptron -- python river_perceptron.py"""

from river import linear_model, optim

import regretcheck


class RiverPerceptron:
    def __init__(self, intercept: bool = False) -> None:
        self.model = linear_model.Perceptron()
        if not intercept:
            self.model.intercept_lr = optim.schedulers.Constant(0)

    def predict(self, x: list[float]) -> int:
        return 1 if self.model.predict_one(dict(enumerate(x))) else -1

    def update(self, x: list[float], y: int) -> None:
        self.model.learn_one(dict(enumerate(x)), y > 0)


if __name__ == "__main__":
    regretcheck.serve(RiverPerceptron)
