import pytest
from campaigns import Campaign


@pytest.fixture
def campaign(phasecast, tmp_path):
    def make(settings, name="first", **options):
        return Campaign(phasecast.path, tmp_path / name, settings, **options)

    return make
