"""The ``pegprover`` command."""
