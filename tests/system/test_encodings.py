"""Text as editors and spreadsheets save it."""

import subprocess
import sys

import pytest

from greedy_sim import BadInput
from greedy_sim.files.text import decode

UNICODE = [
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["1\n2\n3\n4\n5\n6\n7", "OTTO\nJosé\nшиш\nC++ +AGE\n", ""])
def test_every_form_of_unicode(text, encoding):
    assert decode("f", text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("player,choice\nSøren,1", "cp1252"),
        ("cat\n" * 99_999 + "café\n", "cp1252"),
        ("żółw łódź książka źrebię mąka gęś", "cp1250"),
        ("кошка собака дерево молоко", "cp1251"),
    ],
    ids=range(4),
)
def test_code_pages(text, encoding):
    assert decode("f", text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [b"PK\x03\x04ab", b"\xd0\xcf\x11\xe0", b"%PDF-1.4", b"{\\rtf1 cat}", b"\x89PNG\0\0\0\rIHDR"],
)
def test_other_files_are_refused(data):
    with pytest.raises(BadInput, match="f is not a plain text file"):
        decode("f", data)


def test_the_detector_is_loaded_only_to_read_a_file():
    code = "import sys, greedy_sim.cli.main, greedy_sim.entries.specs; print(*sys.modules)"
    assert "chardet" not in subprocess.check_output([sys.executable, "-c", code], text=True)
