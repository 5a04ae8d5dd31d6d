"""Exact rational answers to OLS, ridge, lasso and elastic-net problems."""

from regproof.exact.problem import Solution, solve

__all__ = ["Solution", "solve"]
