"""regretcheck conform perceptron -- python sklearn_perceptron.py"""

import numpy as np
from sklearn.linear_model import Perceptron
from wire import Message, serve


class Run:
    def __init__(self, start: Message) -> None:
        self.model = Perceptron(fit_intercept=start.get("intercept", False))

    def predict(self, message: Message) -> Message:
        self.x = np.array([message["x"]], dtype=float)
        # Before its first update scikit-learn refuses to predict. The score is then 0.
        is_fitted = hasattr(self.model, "coef_")
        return {"prediction": int(self.model.predict(self.x)[0]) if is_fitted else 0}

    def update(self, message: Message) -> None:
        self.model.partial_fit(self.x, [message["y"]], classes=[-1, 1])


serve(lambda start: Run(start) if start["algorithm"] == "perceptron" else None)
