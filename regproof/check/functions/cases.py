"""The fixed cases of the soft threshold and the losses. Ids are permanent."""

import numpy as np

from regproof.check.functions.sample import Sample
from regproof.check.models import Function
from regproof.check.trial import Case


def fixed_cases(function: Function) -> list[Case[Sample]]:
    listed = _thresholds() if function is Function.SOFT_THRESHOLD else _losses()
    return [Case(f"{function}/{name}", catches, sample) for name, catches, sample in listed]


def _thresholds() -> list[tuple[str, str, Sample]]:
    S = Sample.of
    return [
        ("plain", "an error in the formula itself", S([3.5, -2.25, 0.5, -0.75], lam=1.5)),
        ("positive", "a hard threshold", S([3, 5.5], lam=2)),
        ("negative", "a wrong sign in the negative branch", S([-3, -5.5], lam=2)),
        ("inside", "a missing max with 0", S([0.5, -1.5], lam=2)),
        ("boundary", "a gap between the branches", S([2, -2], lam=2)),
        ("near-boundary", "a tolerance around λ", S([2.0001, -2.0001, 1.9999], lam=2)),
        ("zero", "writing the sign as z/|z|", S([0, 3], lam=1)),
        ("one-number", "squeezing z to a scalar", S([-4], lam=0.25)),
        ("lam-zero", "`lam or 1`, or dividing by λ", S([0, 1.5, -2], lam=0)),
        ("integers", "an answer in z's own type", S([3, -4, 0, 1], lam=0.5, integer=True)),
        ("tiny", "an absolute tolerance", S([3e-16, -5e-16, 1e-16], lam=2e-16)),
        ("huge", "a cap on z or λ", S([3e16, -5e16, 1e16], lam=2e16)),
        ("mixed-scales", "a tolerance set by the largest z", S([1e8, -3e-8], lam=1e-8)),
        ("long", "losing the entries past a block", S(np.arange(1031) % 7 - 3, lam=1.5)),
    ]


def _losses() -> list[tuple[str, str, Sample]]:
    S, steps = Sample.of, np.arange(5003)
    true, predicted = np.array([[1, 2, 3, 4, 5], [1.5, 1, 6, 3.75, 9]])
    return [
        ("plain", "an error in the formula itself", S(true, predicted)),
        ("one-pair", "dividing by n − 1", S([2], [5])),
        ("perfect", "a small number added for safety", S(true, true)),
        ("cancelling", "averaging before the sign is removed", S([0, 0], [2, -2])),
        ("biased", "centring the errors", S(true, true + 3)),
        ("negative", "absolute values of y and not of the error", S([-1, 2, -3], [1, -2, -5])),
        ("zeros", "taking 0 for a missing value", S([0, 0, 1, 0], [0, 2, 0, 0])),
        ("reordered", "sorting the two lists", S([1, 2, 3], [3, 1, 2])),
        ("repeated", "dropping pairs that repeat", S([1, 1, 1, 4], [2, 2, 2, 9])),
        ("outlier", "clipping, or a median", S(true, [1.1, 1.9, 3.2, 3.8, 5000])),
        ("integers", "integer division", S([1, 2, 7], [2, 2, 3], integer=True)),
        ("tiny", "rounding the answer", S(true * 2**-27, predicted * 2**-27)),
        ("huge", "a cap on the errors", S(true * 1e8, predicted * 1e8)),
        ("offset", "float32, or expanding the square", S(true + 1e9, predicted + 1e9)),
        (
            "long",
            "a mean of the means of blocks",
            S(steps % 7, steps**2 // 10**6 + 40 * (steps > 4999)),
        ),
    ]
