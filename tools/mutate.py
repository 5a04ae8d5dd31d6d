"""Mutation testing: make one small change to the code at a time, and see whether a test fails.

mutmut cannot follow the links in regproof/, so it works on a copy in which they are folders.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
COPIED = "regproof", "tests", "benchmarks"
GOAL = 0.95
DEAD = "killed", "timeout", "segfault"


@dataclass(frozen=True)
class Target:
    source: str
    tests: str
    examples: int


TARGETS = {
    "impl": Target("regproof/impl", "tests/impl", examples=8),
    "kernel": Target("regproof/derivations/kernel", "tests/kernel", examples=25),
}

# Stands in for tests/conftest.py. Shrinking a failure would take longer than finding it.
CONFTEST = """
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "mutation", max_examples={examples}, phases=[Phase.explicit, Phase.generate],
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck),
)
settings.load_profile("mutation")
"""


def prepare(target: Target, folder: Path) -> None:
    for name in COPIED:
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "tests/conftest.py").write_text(CONFTEST.format(examples=target.examples))
    options = {
        "source_paths": ["regproof"],
        "only_mutate": [f"{target.source}/*"],
        "also_copy": ["benchmarks"],
        # mutmut wraps each function, which moves the line that a warning points at.
        "pytest_add_cli_args_test_selection": [target.tests, "-k", "not points_at_the_caller"],
        "pytest_add_cli_args": ["--tb=no", "-p", "no:cacheprovider"],
        "timeout_multiplier": 5,
        "timeout_constant": 3,
        "use_git_change_detection": False,
    }
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    (folder / "pyproject.toml").write_text(f"{project}\n[tool.mutmut]\n{table}", encoding="utf-8")


def mutmut(folder: Path, *arguments: str, capture: bool = True) -> str:
    return subprocess.run(
        [Path(sys.executable).with_name("mutmut"), *arguments],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        stdout=subprocess.PIPE if capture else sys.stderr,
        encoding="utf-8",
        check=True,
    ).stdout


def report(name: str, folder: Path) -> bool:
    """Print each survivor and the score. A mutant that was not run counts as a survivor."""
    lines = mutmut(folder, "results", "--all", "true").splitlines()
    statuses = dict(line.strip().split(": ") for line in lines if "__mutmut_" in line)
    for mutant, status in statuses.items():
        if status not in DEAD:
            print(mutmut(folder, "show", mutant))
    counts = Counter(statuses.values())
    dead = sum(counts[status] for status in DEAD)
    details = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    print(f"{name}: {dead} of {len(statuses)} mutants die, {dead / len(statuses):.1%} ({details})")
    return dead >= GOAL * len(statuses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", choices=TARGETS, help="both, unless one is named")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work there, and resume")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="mutants at a time")
    arguments = parser.parse_args()
    reached = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.target] if arguments.target else TARGETS:
            folder = Path(arguments.keep or scratch, f"mutate-{name}")
            prepare(TARGETS[name], folder)
            mutmut(folder, "run", "--max-children", str(arguments.jobs), capture=False)
            reached.append(report(name, folder))
    sys.exit(0 if all(reached) else 1)


if __name__ == "__main__":
    main()
