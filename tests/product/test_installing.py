import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lexicons import command

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_wheel_from_a_git_url_runs_outside_the_checkout(example, tmp_path):
    """pip builds the wheel, so this also shows that it holds the queries, the models and the templates."""
    repository, site = tmp_path / "repository", tmp_path / "site"
    for name in ("ontolex_infer", "queries"):
        shutil.copytree(ROOT / name, repository / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *arguments], check=True)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, "--target", site, f"git+{repository.as_uri()}"], check=True)
    shutil.rmtree(repository)

    where = "import ontolex_infer.query_files as q; print(q.QUERIES)"
    assert subprocess.check_output([sys.executable, "-c", where], cwd=site, text=True).startswith(str(site))
    for arguments in (
        ["enrich", example, "-o", "out.ttl"],
        ["query", "out.ttl", "--name", "best"],
        [
            "publish",
            "out.ttl",
            "--base-iri",
            "https://example.org/a/",
            "--license",
            "https://example.org/l",
            "-o",
            "www",
        ],
    ):
        result = command(*arguments, cwd=site)
        assert result.returncode == 0, result.stderr


def test_help_loads_no_heavy_library():
    code = "import sys; from ontolex_infer.cli.main import commands; commands(['--help'], standalone_mode=False)"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True).split()
    assert "enrich" in loaded
    assert not {"numpy", "polars", "rdflib", "rich", "pyoxigraph"} & set(loaded)
