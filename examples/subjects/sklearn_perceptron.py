"""regretcheck conform perceptron -- python sklearn_perceptron.py"""

from sklearn.linear_model import Perceptron

import regretcheck


class SklearnPerceptron:
    def __init__(self, intercept: bool = False) -> None:
        self.model = Perceptron(fit_intercept=intercept, eta0=0.1)

    def predict(self, x: list[float]) -> int:
        # Before its first update scikit-learn refuses to predict. The score is then 0.
        return int(self.model.predict([x])[0]) if hasattr(self.model, "coef_") else 0

    def update(self, x: list[float], y: int) -> None:
        self.model.partial_fit([x], [y], classes=[-1, 1])


if __name__ == "__main__":
    regretcheck.serve(SklearnPerceptron)
