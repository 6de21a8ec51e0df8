"""Distribution testing and learning: the analyses, checked by the prover, and the algorithms."""

import lazy_loader

# The public names are in __init__.pyi. They load on first use, so that --help is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
