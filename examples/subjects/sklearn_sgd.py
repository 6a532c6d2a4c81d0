"""regretcheck conform pa-1 -- python sklearn_sgd.py; also pa-2 and averaged-perceptron"""

from typing import Any

from sklearn.linear_model import SGDClassifier

import regretcheck


class SklearnSgd:
    def __init__(self, algorithm: str, C: float = 1.0, bias: float = 0) -> None:
        rule: dict[str, Any] = {"loss": "hinge", "learning_rate": algorithm.replace("-", "")}
        if algorithm == "averaged-perceptron":
            rule = {"loss": "perceptron", "learning_rate": "constant", "average": True}
        self.model = SGDClassifier(penalty=None, eta0=C, fit_intercept=bool(bias), **rule)

    def predict(self, x: list[float]) -> dict[str, float]:
        score = self.model.decision_function([x])[0] if hasattr(self.model, "coef_") else 0.0
        return {"prediction": 1 if score > 0 else -1, "score": score}

    def update(self, x: list[float], y: int) -> None:
        self.model.partial_fit([x], [y], classes=[-1, 1])


if __name__ == "__main__":
    regretcheck.serve(SklearnSgd)
