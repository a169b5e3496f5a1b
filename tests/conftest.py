import pytest
from hypothesis import settings

from slr.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture
def run(capsys):
    """Run the command line, and give (status, output, errors)."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def saved(tmp_path):
    """Save some text, and give its path."""

    def saved(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved
