"""Text as editors and spreadsheets save it."""

import codecs
import subprocess
import sys

import pytest

from greedy_sim import BadInput
from greedy_sim.files.text import decode, encoding_of

UNICODE = [
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["1\n2\n3\n4\n5", "café", "шиш\n", "OTTO\nJosé\n", ""])
def test_every_form_of_unicode(text, encoding):
    assert decode("f", text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("text", ["café", "Søren", "cœur €5", "cat\n" * 99_999 + "café\n"], ids=len)
def test_windows_text_with_few_accents(text):
    assert decode("f", text.encode("cp1252")) == text
    assert decode("f", codecs.BOM_UTF8 + text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("padding", ["\x00", "\x1a", "\x00" * 500], ids=["NUL", "Ctrl-Z", "block"])
@pytest.mark.parametrize("text", ["café", "player,choice\nSøren,1"])
def test_padding_is_dropped(text, encoding, padding):
    assert decode("f", (text + padding).encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [b"PK\x03\x04ab", b"\xd0\xcf\x11\xe0", b"%PDF-1.4", b"{\\rtf1 cat}", b"\x89PNG\0\0\0\rIHDR"],
)
def test_other_files_are_refused(data):
    with pytest.raises(BadInput, match="f is not a plain text file"):
        decode("f", data)


def test_an_ascii_start_may_go_on_in_utf_8():
    assert encoding_of(b"first,second\n") == "utf-8"


def test_the_detector_is_loaded_only_to_read_a_file():
    code = "import sys, greedy_sim.cli.main, greedy_sim.entries.specs; print(*sys.modules)"
    assert "chardet" not in subprocess.check_output([sys.executable, "-c", code], text=True)
