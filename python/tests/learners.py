"""Correct learners, written as a user would."""

import numpy as np

import regretcheck


class Hedge:
    def __init__(self, size, eta):
        self.eta, self.totals = eta, np.zeros(size)

    def predict(self):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, losses):
        self.totals += losses


class Forecaster:
    def __init__(self, size, eta, loss):
        if loss != "square":
            raise regretcheck.Unsupported
        self.hedge = Hedge(size, eta)

    def predict(self, advice):
        return self.hedge.predict() @ advice

    def update(self, x, y):
        self.hedge.update((np.array(x) - y) ** 2)


class Perceptron:
    def __init__(self, size):
        self.w = np.zeros(size)

    def predict(self, x):
        return np.sign(self.w @ x)

    def update(self, x, y):
        if self.predict(x) != y:
            self.w += y * np.array(x)


class Exp3:
    def __init__(self, size, eta):
        self.hedge, self.random = Hedge(size, eta), np.random.default_rng()

    def predict(self):
        self.p = self.hedge.predict()
        return {"weights": self.p, "action": self.random.choice(len(self.p), p=self.p)}

    def update(self, action, loss):
        self.hedge.totals[action] += loss / self.p[action]


class FollowTheLeader:
    def __init__(self, size):
        self.totals = [0.0] * size

    def predict(self):
        leader = self.totals.index(min(self.totals))
        return [float(at == leader) for at in range(len(self.totals))]

    def update(self, losses):
        self.totals = [total + loss for total, loss in zip(self.totals, losses, strict=True)]


if __name__ == "__main__":
    regretcheck.serve(Hedge)
