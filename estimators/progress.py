"""A progress bar for long loops."""

from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def tracked(items: Iterable[_Item], task: str, shown: bool) -> Iterable[_Item]:
    """The items. If they take more than a second, a bar appears on standard error."""
    if not shown:
        return items
    from tqdm import tqdm

    bar: Iterable[_Item] = tqdm(items, desc=task, delay=1, leave=False)
    return bar
