import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file of the paper, and returns its path."""

    def write(name, text):
        path = tmp_path / "paper" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
