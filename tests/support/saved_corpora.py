"""Edited copies of saved corpora."""

import json

import numpy as np


def copy_with_json(source_path, target_path, metadata=None, **header_fields):
    """Copy a saved corpus with other `header_fields` and, if given, other `metadata`. Return `target_path`."""
    with np.load(source_path) as archive:
        arrays = dict(archive)
    values = {"header": json.loads(arrays["header"].tobytes()) | header_fields, "metadata": metadata}
    arrays |= {name: np.frombuffer(json.dumps(value).encode(), np.uint8) for name, value in values.items() if value}
    np.savez(target_path, **arrays)
    return target_path
