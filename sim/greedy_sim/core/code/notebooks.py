"""The code cells of a Jupyter notebook."""

import json

from greedy_sim.errors import BadInput
from greedy_sim.files.text import decode

_AGAIN = "download it again from Jupyter or Colab as .ipynb"


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def code_cells(name: str, data: bytes) -> list[str]:
    """As they were typed. The rest is not checked, so that a slip in an output does no harm."""
    try:
        notebook = json.loads(decode(name, data))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        cause = f"it is not JSON at {where}" if error.doc.strip() else "it is empty"
        raise BadInput(f"{name} is not a notebook, as {cause}; {_AGAIN}.") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{name} is not a notebook, as it is not JSON; {_AGAIN}.") from None
    match notebook:
        case {"metadata": {"kernelspec": {"language": str(language)}}} if (
            language and "python" not in language.lower()
        ):
            raise BadInput(f"{name} is a notebook in {language}; write the strategy in Python.")
        case {"cells": list(cells)}:
            found = (_code(name, number, cell) for number, cell in enumerate(cells, 1))
            return [code for code in found if code is not None]
        case {"worksheets": _}:
            raise BadInput(f"{name} is in an old notebook format; open it in Jupyter and save it.")
    raise BadInput(f"{name} is JSON, but has no list of cells as a notebook does; {_AGAIN}.")


def _code(name: str, number: int, cell: object) -> str | None:
    match cell:
        case {"cell_type": "code", "source": str(lines) | list(lines)} if all(
            isinstance(line, str) for line in lines
        ):
            return "".join(lines).replace("\r\n", "\n")
        case {"cell_type": str(kind)} if kind != "code":
            return None
    raise BadInput(f"{name} is damaged, as its cell {number} has no type or no text; {_AGAIN}.")
