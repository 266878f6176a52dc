import pytest

from tests.support import hosts
from tests.support.projects import ROOT


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A bare repository that holds what git would ship of this checkout, tagged v1."""
    home = tmp_path_factory.mktemp("published") / "home"
    home.mkdir()
    hosts.publish(ROOT, {"HOME": str(home), "PATH": hosts.PATH}, tag="v1")
    return home.parent / "published.git"
