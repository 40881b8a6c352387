"""A .tar.gz, wherever a zip is read."""

import gzip
import io
import pickle
import shutil
import tarfile
from pathlib import Path

import pytest

from greedy_sim import BadInput, check, tournament
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game
from support import csv_bytes, hold_at

READS = "from aid import N\nN += int(open('n.txt').read())\n" + hold_at("N")


def packed(files, **options):
    """Uncompressed. A dict in place of a file's content sets its header."""
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", **options) as tar:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, dict):
                for field, value in content.items():
                    setattr(info, field, value)
                content = b""
            content = content.encode() if isinstance(content, str) else content
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return data.getvalue()


def read(data, name="class.tar.gz"):
    Path(name).write_bytes(data)
    return {e.label: e.reason or e.source.text for e in entries(find_game("coins"), ("", name))}


def test_a_class_and_its_students_archives_play_as_their_twins(folder):
    own = {"s.py": READS, "aid.py": "N = 2", "n.txt": "3", "._s.py": "\0"}
    zipped = Path(shutil.make_archive("own", "zip", folder("own", own))).read_bytes()
    sent = {
        "a_1_11_work-1.tar.gz": gzip.compress(packed(own)),
        "b_2_12_work.tgz": packed(own),
        "c_3_13_work.zip": zipped,
        **{f"d_4_{n}_{name}": own[name] for n, name in enumerate(list(own)[:3], 14)},
    }
    Path("class.tar.gz").write_bytes(gzip.compress(packed(sent)))
    options = {"target": 12, "games": 50, "seed": 1}
    tournament("coins", "class.tar.gz", by_student=True, jobs=2, out="run", **options)
    tournament("coins", dict.fromkeys("abcd", "hold-at:5"), jobs=1, out="twins", **options)
    assert csv_bytes("run")["matchups.csv"] == csv_bytes("twins")["matchups.csv"]


def test_an_archive_that_is_an_entrys_data_is_a_file_and_gets_no_row(write):
    code = "import tarfile\nN = len(tarfile.open('data.tar.gz').getnames())\n" + hold_at("N")
    files = {"s.py": code, "t.py": hold_at(2), "data.tar.gz": gzip.compress(packed({"a": "1"}))}
    Path("class.tgz").write_bytes(gzip.compress(packed(files)))
    assert check("coins", "class.tgz", target=5).status.tolist() == ["ok", "ok"]


def test_paths_stay_inside_and_links_are_not_followed(write):
    write("secret.py", hold_at(9))
    files = {
        "../up.py": hold_at(1),
        "/root.py": hold_at(2),
        "hard.py": {"type": tarfile.LNKTYPE, "linkname": "/root.py"},
        "out.py": {"type": tarfile.LNKTYPE, "linkname": "secret.py"},
        "soft.py": {"type": tarfile.SYMTYPE, "linkname": "secret.py"},
        "pipe.py": {"type": tarfile.FIFOTYPE},
    }
    found = read(gzip.compress(packed(files)))
    assert [found.pop(n) for n in ("up.py", "root.py", "hard.py")] == [*map(hold_at, (1, 2, 2))]
    assert len(found) == 3 and all("is a link or a special file" in why for why in found.values())


def test_names_in_a_code_page():
    data = packed({"Иван.py": hold_at(1)}, format=tarfile.GNU_FORMAT, encoding="cp866")
    with pytest.warns(UserWarning, match="the guess is cp866"):
        assert list(read(data)) == ["Иван.py"]


def test_any_damage_is_refused_or_falls_alone(write):
    plain = packed({"a.py": hold_at(1), "b.py": hold_at(2)})
    whole = gzip.compress(plain)
    changed = [whole[:n] + bytes([whole[n] ^ 255]) + whole[n + 1 :] for n in range(10, len(whole))]
    cut = [whole[:n] for n in range(len(whole))]
    for data in [*changed, *cut, plain.replace(b"b.py", b"c.py")]:
        with pytest.raises(BadInput, match=r"class\.tar\.gz cannot be opened as a \.tar\.gz"):
            read(data)
    found = read(packed({"a.py": hold_at(1), "b.tar.gz": whole[:-9]}))
    assert found == {"a.py": hold_at(1), "b.tar.gz": "b.tar.gz cannot be opened; zip it again"}


def test_the_limits(monkeypatch):
    data = gzip.compress(packed({"a.py": hold_at(1), "big.py": "#" * 2**21}))
    monkeypatch.setattr("greedy_sim.entries.folders.sorting.MOST_SOURCE_MEGABYTES", 1)
    assert read(data)["big.py"] == "big.py is larger than the limit of 1 MB"
    for limit, said in [
        ("entries.folders.listing.MOST_FILES", "more than the limit of 1 files"),
        ("files.archives._MOST_LISTED", "more than 1 files"),
        ("files.archives._MOST_UNPACKED_MEGABYTES", "when unpacked, is larger than the limit"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(BadInput, match=said):
            patch.setattr(f"greedy_sim.{limit}", 1)
            read(data)
    with pytest.raises(BadInput, match="cannot be opened"):
        read(gzip.compress(packed({"a" * 2**21: ""})))


def test_an_entry_is_sent_to_its_process_without_the_classs_files():
    Path("class.tgz").write_bytes(packed({"a.py": hold_at(1), "big.bin": bytes(2**20)}))
    [entry] = entries(find_game("coins"), ("", "class.tgz"))
    assert len(sent := pickle.dumps(entry.source)) < 10_000
    assert (pickle.loads(sent).folder.top / "big.bin").stat().st_size == 2**20
