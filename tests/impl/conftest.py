from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    """An unexpected ConvergenceWarning, or an overflow in numpy, fails a test in this folder."""
    strict = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(strict, append=False)
