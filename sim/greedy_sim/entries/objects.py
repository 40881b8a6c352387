"""A Python object as the source of an entry."""

import sys
from typing import Any

from greedy_sim.core.code.sources import Source
from greedy_sim.errors import BadInput


def object_source(name: str, thing: Any) -> Source:
    """A function, class or instance from a running program, copied with the globals it uses."""
    import cloudpickle

    module = sys.modules.get(thing.__module__)
    as_usual = sys.stdlib_module_names | cloudpickle.list_registry_pickle_by_value()
    by_value = module and module.__name__ not in as_usual
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        pickled = cloudpickle.dumps(thing)
    except Exception as error:
        raise BadInput(
            f"{name} cannot be copied to a process ({error}); put it in a file."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return Source(name, pickled=pickled)
