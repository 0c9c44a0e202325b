import pytest

from chromium import Phone, serving, virtual_air


@pytest.fixture(scope="module")
def site():
    with serving() as address:
        yield address


@pytest.fixture(scope="module")
def air():
    """The environment to run `ew` in, for it to share the phone's air."""
    with virtual_air() as environment:
        yield environment


@pytest.fixture(scope="module")
def phone(site, air):
    """One for each file of tests, because a browser is slow to start."""
    with Phone(site, air) as started:
        yield started
