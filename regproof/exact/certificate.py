"""The test that every exact answer passes before it is returned."""

from flint import fmpq, fmpq_mat


def is_minimiser(X: fmpq_mat, y: fmpq_mat, w: fmpq_mat, l1: fmpq, l2: fmpq) -> bool:
    """Whether w meets the KKT conditions of ½‖y − Xw‖² + l1‖w‖₁ + l2‖w‖²/2."""
    pull = X.transpose() * (y - X * w) - w * l2
    return all(
        abs(pull_j) <= l1 if w_j == 0 else pull_j == (l1 if w_j > 0 else -l1)
        for pull_j, w_j in zip(pull.entries(), w.entries(), strict=True)
    )
