import pytest

from greedy_sim.cli.main import run


@pytest.fixture
def complete(monkeypatch, capsys, write):
    """What bash is offered for the last word of a line."""
    for name in "hold_out.py", "homework/alice.py", "holiday.jpg", "old_game.py":
        write(name, "")

    def offered(line):
        monkeypatch.setenv("_GREEDY_SIM_COMPLETE", "bash_complete")
        monkeypatch.setenv("COMP_WORDS", f"greedy-sim {line}")
        monkeypatch.setenv("COMP_CWORD", str(line.count(" ") + 1))
        with pytest.raises(SystemExit):
            run([])
        return [
            word.removeprefix("plain,").rstrip("/\\") for word in capsys.readouterr().out.split()
        ]

    return offered


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tournament o", ["odd-even", "old_game.py"]),
        ("play hi", ["high-card"]),
        ("tournament pig -s ho", ["hold-at", "hold_out.py", "homework"]),
        ("tournament pig --target 50 -s random -s k", ["keep-pace"]),
        ("tournament word-guess -s c", ["candidates"]),
        ("solve odd-even --against c", ["ctw", "cycle"]),
        ("play odd-even --opponent mi", ["mind-reader"]),
        ("check word-guess e", ["entropy"]),
        ("watch pig random k", ["keep-pace"]),
        ("predict f.csv -s c", ["ctw", "cycle"]),
        ("check pig homework/", ["file,homework"]),
        ("check word-guess --k", ["--keep-accents"]),
        ("check word-guess --words w", ["file,w"]),
        ("tournament --out r", ["file,r"]),
    ],
)
def test_completion(complete, line, words):
    assert complete(line) == words
