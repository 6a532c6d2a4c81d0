"""regretcheck conform rm-plus -- python noregret_matching.py; also polynomial"""

from typing import Any

import numpy as np
from noregret.regret_minimizers import RegretMatching, RegretMatchingPlus

import regretcheck


class Matching:
    def __init__(self, algorithm: str, size: int, p: float = 2) -> None:
        if p != 2:
            raise regretcheck.Unsupported
        self.minimiser = (RegretMatchingPlus if algorithm == "rm-plus" else RegretMatching)(size)

    def predict(self) -> Any:
        return self.minimiser.next_strategy()

    def update(self, losses: list[float]) -> None:
        self.minimiser.observe_utility(-np.array(losses))


if __name__ == "__main__":
    regretcheck.serve(Matching)
