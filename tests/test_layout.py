import ast
import graphlib
import re
import subprocess
import sys

import greedy_sim
from greedy_sim.games.registry import all_games
from support import ROOT

LAYERS = [
    {"__init__", "__main__"},
    {"cli"},
    {"play"},
    {"classroom", "analysis"},
    {"reports", "lessons"},
    {"tournaments"},
    {"entries"},
    {"games", "hosting"},
    {"kinds"},
    {"solvers"},
    {"core"},
    {"files"},
    {"errors", "system"},
]
SOURCE = ROOT / "sim/greedy_sim"
MAY_NAME_A_GAME = ("games/", "play/", "analysis/prediction/", "cli/cards.py", "cli/predict.py")
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports(folder):
    """Each module, with each name that it imports, even inside a function. Both are in parts."""
    for path in folder.rglob("*.py"):
        module = path.relative_to(folder).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                for alias in node.names:
                    dotted = f"{getattr(node, 'module', '')}.{alias.name}".strip(".")
                    yield module, tuple(dotted.split("."))


def test_imports_run_down():
    for (home, *_), parts in imports(SOURCE):
        assert parts[0] != "greedy_strategies"
        if parts[0] == "greedy_sim" and parts[1] not in (home, *greedy_sim.__all__):
            assert DEPTH[parts[1]] > DEPTH[home], f"{home} imports {parts[1]}"


def test_no_imports_run_in_a_circle():
    found = list(imports(SOURCE))
    needs = {module: set() for module, _ in found}
    for module, (top, *parts) in found:
        if top == "greedy_sim":
            needs[module] |= {tuple(parts), tuple(parts[:-1])} & needs.keys()
    assert any(needs.values())
    graphlib.TopologicalSorter(needs).prepare()


def code_of(path):
    """Every import, name and string but docstrings and the examples in --help."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    prose = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.add(node.value)
        elif isinstance(node, ast.keyword) and node.arg == "epilog":
            prose.update(ast.walk(node))
    for node in set(ast.walk(tree)) - prose:
        yield from (value for _, value in ast.iter_fields(node) if isinstance(value, str))


def test_only_a_games_own_folder_names_it():
    names = [game.name.replace("-", "[-_/ ]?") for game in all_games()]
    pattern = re.compile(rf"(?<![a-z])({'|'.join(names)})(?![a-z])", re.IGNORECASE)
    assert pattern.search("greedy_sim.games.odd_even.rules")
    for path in SOURCE.rglob("*.py"):
        name = path.relative_to(SOURCE).as_posix()
        if not name.startswith(MAY_NAME_A_GAME):
            assert not [word for word in code_of(path) if pattern.search(word)], name


def test_rules_and_engines_do_no_input_or_output():
    for path in [
        *SOURCE.glob("games/*/rules.py"),
        *SOURCE.glob("*/*/engine.py"),
        *SOURCE.glob("solvers/*.py"),
    ]:
        used = set(code_of(path))
        assert not used & {"print", "input", "open"}, path
        assert not [name for name in used if re.match(r"greedy_sim\.files\.", name)], path


def test_the_built_in_strategies_import_only_the_public_api():
    used = {p[1] for _, p in imports(ROOT / "strategies/greedy_strategies") if p[0] == "greedy_sim"}
    assert used and used <= set(greedy_sim.__all__)


def test_help_and_an_entrys_process_load_no_heavy_library():
    code = (
        "import sys, greedy_sim.hosting.server, greedy_sim.cli.main as main; main.run(['--help']); "
        "assert not {'numpy', 'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
