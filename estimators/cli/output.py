"""The JSON that the data commands write."""

import msgspec


def to_json(record: object) -> str:
    """The record as indented JSON. That has no infinity, so an unbounded number is null."""
    return msgspec.json.format(msgspec.json.encode(record), indent=1).decode()
