"""Close the run with what it proved, refuted and tested, counted from its own reports."""

from collections import Counter


def pytest_collection_modifyitems(items):
    for item in items:
        ids = [id for mark in item.iter_markers("claim") for id in mark.args]
        if ids:
            item.user_properties.append(("samples", ids))


def pytest_terminal_summary(terminalreporter):
    def properties(outcome):
        return [dict(report.user_properties) for report in terminalreporter.stats.get(outcome, [])]

    passed = properties("passed")
    verdicts = Counter(each.get("verdict") for each in passed)
    assuming = sum(bool(each.get("assumes")) for each in passed)
    sampling = [each["samples"] for each in passed if "samples" in each]
    failed = sum("verdict" in each or "samples" in each for each in properties("failed"))
    skipped = len(terminalreporter.stats.get("skipped", []))
    lines = {
        "proved": verdicts["proved"]
        and f"{verdicts['proved']} theorems, for all n and p ({assuming} from named assumptions)",
        "refuted": verdicts["refuted"] and f"{verdicts['refuted']} myths, by exact counterexample",
        "tested": sampling
        and f"the numpy code against {len(set().union(*sampling))} claims, "
        f"on samples, in {len(sampling)} tests",
        "FAILED": failed and f"{failed} checks of claims",
    }
    if any(lines.values()):
        lines["skipped"] = skipped and f"{skipped} tests, which count for nothing"
        terminalreporter.section("what this run shows")
        for label, line in lines.items():
            if line:
                terminalreporter.line(f"{label:<8} {line}")
