import pytest

from lib.server import address


@pytest.mark.parametrize(
    ("seen", "base"),
    [
        ("http://192.168.1.5:8501/workshop", "http://192.168.1.5:8501"),
        ("https://example.org/teach/trees/workshop/", "https://example.org/teach/trees"),
        ("https://rounds.example.org/~/+/workshop?host=secret", "https://rounds.example.org"),
        ("example.org/trees/", "https://example.org/trees"),
    ],
)
def test_the_base_keeps_the_prefix_and_drops_the_page(seen, base):
    assert address.base_of(seen) == base


def test_the_setting_wins(monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_URL", "https://example.org/trees/")
    assert address.link("workshop", room="CDF347") == "https://example.org/trees/workshop?room=CDF347"


def test_addresses_that_a_phone_cannot_reach():
    hosts = ("localhost", "127.0.0.1", "0.0.0.0", "192.168.1.5", "example.org")
    assert [address.is_private(f"http://{host}:8501") for host in hosts] == [True, True, True, False, False]


@pytest.mark.parametrize("path", ["/heart-workshop", "/workshop", "/teach/data"])
@pytest.mark.parametrize("page", ["", "/", "/workshop", "/tree"])
def test_a_base_path_may_end_in_a_pages_name(path, page):
    assert address.base_of(f"https://example.org{path}{page}", path.strip("/")) == f"https://example.org{path}"
