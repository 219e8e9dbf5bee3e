import pytest


@pytest.fixture(scope="session")
def synthetic(program):
    """The recorder behind a stand-in solver; see synthetic_run.cpp."""
    return program("tests/bin/synthetic_run")


@pytest.fixture(scope="session")
def record(synthetic):
    def run(out, *settings, checkpoint_every=0, **options):
        synthetic(out, checkpoint_every, "grid.size=[12, 10]", *settings, **options)
        return out

    return run
