"""Which strategy is best, and by how much? `__init__.pyi` names all that is public."""

import lazy_loader

# Nothing loads until it is used: the command starts quickly, and so does each entry's process.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
