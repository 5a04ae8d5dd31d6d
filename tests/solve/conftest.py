import pytest


@pytest.fixture
def solve(regproof, tmp_path):
    """Run `regproof solve` on a file that holds the given text."""

    def run(content, *options):
        file = tmp_path / "data.csv"
        file.write_text(content, encoding="utf-8")
        return regproof("solve", file, *options)

    return run
