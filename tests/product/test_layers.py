import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_imports_point_one_way_as_the_architecture_page_says():
    rows = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    order = re.findall(r"\w+", " ".join(rows))
    packages = [path.parent for path in (ROOT / "ontolex_infer").glob("*/__init__.py")]
    assert sorted(order) == sorted(package.name for package in packages)
    for package in packages:
        later = set(order[order.index(package.name) + 1 :])
        for module in package.rglob("*.py"):
            assert not later & set(re.findall(r"from ontolex_infer\.(\w+)", module.read_text())), module
