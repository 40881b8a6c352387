import ast
import subprocess
import sys

import greedy_sim
from support import ROOT

LAYERS = [
    {"__init__", "__main__"},
    {"cli"},
    {"analysis", "prediction", "cards"},
    {"reports"},
    {"tournaments"},
    {"entrants"},
    {"exact", "policies", "rule_options"},
    {"games"},
    {"files", "processes", "progress"},
    {"errors"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports(folder):
    """Each file's top module, with the parts of each dotted name that it imports."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                for alias in node.names:
                    dotted = f"{getattr(node, 'module', '')}.{alias.name}".strip(".")
                    yield path.relative_to(folder).parts[0].removesuffix(".py"), dotted.split(".")


def test_imports_run_one_way():
    for home, parts in imports(ROOT / "sim/greedy_sim"):
        assert parts[0] != "greedy_strategies"
        if parts[0] == "greedy_sim" and parts[1] != home:
            assert DEPTH[parts[1]] > DEPTH[home], f"{home} imports {parts[1]}"
            assert home != "games" or parts[1] == "errors"


def test_the_built_in_strategies_import_only_the_public_api():
    used = {p[1] for _, p in imports(ROOT / "strategies/greedy_strategies") if p[0] == "greedy_sim"}
    assert used and used <= set(greedy_sim.__all__)


def test_help_and_an_entrys_process_load_no_heavy_library():
    code = (
        "import sys, greedy_sim.entrants.host, greedy_sim.cli.main as main; main.run(['--help']); "
        "assert not {'numpy', 'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
