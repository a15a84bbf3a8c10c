import json

import pytest

from planner.traffic import Options, read_traffic


@pytest.fixture
def read(tmp_path):
    """Read a file of this text, these bytes or this JSON."""

    def read(content, name="log.csv", **options):
        if isinstance(content, list | dict):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_traffic([path], Options(**options))

    return read
