"""The report of `regproof check`, and the cases of `regproof cases`."""
