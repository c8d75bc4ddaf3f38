import pytest

from .browsing import DESKTOP, PHONE, chromium, tab


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def page(browser, request):
    with tab(browser, request.param) as page:
        yield page


@pytest.fixture
def desktop(browser):
    with tab(browser, DESKTOP) as page:
        yield page
