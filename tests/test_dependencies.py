"""A library that merely comes with another one may be gone from that one's next release."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PRODUCT = ("annotator", "ml", "webapp")


def canonical(requirement):
    return re.sub(r"[._]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_product_imports_is_declared():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = [*project["dependencies"], *project["optional-dependencies"]["papers"]]
    declared, providers = set(map(canonical, listed)), packages_distributions()
    undeclared = {
        module: str(file.relative_to(CHECKOUT))
        for package in PRODUCT
        for file in (CHECKOUT / package).rglob("*.py")
        for module in imported_by(file)
        if module not in sys.stdlib_module_names
        and module not in PRODUCT
        and declared.isdisjoint(map(canonical, providers.get(module, [])))
    }
    assert undeclared == {}
