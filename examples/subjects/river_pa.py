"""regretcheck conform pa-1 -- python river_pa.py; also pa and pa-2, and with --set bias=1"""

from typing import Any

from river import linear_model

import regretcheck


class RiverPassiveAggressive:
    def __init__(self, algorithm: str, bias: float, C: float = 1.0) -> None:
        mode = ["pa", "pa-1", "pa-2"].index(algorithm)
        self.model = linear_model.PAClassifier(C=C, mode=mode, learn_intercept=bool(bias))

    def predict(self, x: list[float]) -> dict[str, Any]:
        # predict_one passes the score through a sigmoid, as river's Perceptron does.
        score = sum(self.model.weights[i] * value for i, value in enumerate(x))
        score += self.model.intercept
        return {"prediction": 1 if score > 0 else -1, "score": score}

    def update(self, x: list[float], y: int) -> None:
        self.model.learn_one(dict(enumerate(x)), y > 0)


if __name__ == "__main__":
    regretcheck.serve(RiverPassiveAggressive)
