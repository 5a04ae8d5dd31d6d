import ast
import sys
from pathlib import Path

from regproof.derivations.kernel import rules
from tests.kernel.test_fuzzing import RULES


def test_the_kernel_imports_only_itself_and_the_standard_library():
    nodes = [
        node
        for file in Path(rules.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
    ]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {x.name for node in nodes if isinstance(node, ast.Import) for x in node.names}
    outside = {name for name in imported if not name.startswith("regproof.derivations.kernel")}
    assert {name.partition(".")[0] for name in outside} <= sys.stdlib_module_names


def test_the_page_on_trust_lists_exactly_the_rules():
    page = (Path(__file__).parent.parent / "docs/trust.md").read_text(encoding="utf-8")
    table = page.partition("| Rule |")[2].partition("\n\n")[0]
    assert [row.split("`")[1] for row in table.splitlines()[2:]] == RULES
