"""NIST's Statistical Reference Datasets for linear regression, from the folder NIST_STRD_DIR."""

import os
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import Array

FOLDER = os.environ.get("NIST_STRD_DIR", "")
NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NAMES += [f"Wampler{k}" for k in range(1, 6)]
HEADER_LINES = 60
CERTIFIED_DIGITS = 15


@dataclass(frozen=True)
class Dataset:
    X: Array
    y: Array
    fit_intercept: bool
    certified: list[Decimal]

    def correct_digits(self, coef: Any, intercept: Any) -> float:
        """−log₁₀ of the worst relative error of any parameter, from 0 to 15."""
        values = [intercept] * self.fit_intercept + list(coef)
        pairs = zip(values, self.certified, strict=True)
        error = max(abs(Decimal(float(value)) / due - 1) for value, due in pairs)
        return float(np.clip(-float(error.log10()), 0, CERTIFIED_DIGITS))


def load(name: str) -> Dataset:
    path = Path(FOLDER, f"{name}.dat")
    certified = dict(re.findall(r"^\s+B(\d+)\s+(\S+)", path.read_text(), re.MULTILINE))
    table = np.loadtxt(path, skiprows=HEADER_LINES)
    X = table[:, 1:]
    if X.shape[1] == 1:
        X = X ** np.arange(1, max(map(int, certified)) + 1)
    return Dataset(X, table[:, 0], "0" in certified, [*map(Decimal, certified.values())])
