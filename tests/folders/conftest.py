import shutil
from pathlib import Path

import pytest


@pytest.fixture
def folder(write):
    def write_folder(name, files):
        for path, text in files.items():
            write(f"{name}/{path}", text)
        return name

    return write_folder


@pytest.fixture(params=["folder", "zip", "zipped folder", "tar", "folder in a folder"])
def export(request, folder):
    """Writes an export in each of the ways that it reaches us, and gives its path."""

    def write_export(files, name="export"):
        inside = Path(folder(f"download/{name}", files))
        if request.param == "tar":
            return shutil.make_archive(name, "gztar", inside)
        if "zip" not in request.param:
            return str(inside) if request.param == "folder" else "download"
        return shutil.make_archive(name, "zip", inside if request.param == "zip" else "download")

    return write_export
