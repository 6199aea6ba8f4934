import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from tests.webapp.scripted import ScriptedReader
from tests.webapp.site import FileHost, shared_site, with_scripted_reader
from webapp import create_app


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(autouse=True)
def share_compiled_templates(monkeypatch, compiled_templates):
    """Compiling them again for each test's app would be most of the suite's time."""
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": compiled_templates})


@pytest.fixture
def app(tmp_path):
    return create_app(tmp_path, ScriptedReader())


@pytest.fixture
def phone(app):
    """It has started an evening for Asha, Bikash and Chandra, under the standard rules."""
    return Phone.on_app(app).start_evening()


@pytest.fixture
def other(app, phone):
    return Phone.on_app(app, "192.0.2.8").join(phone)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def server(tmp_path):
    """The laptop host, with the scripted reader."""
    with ServerProcess(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return shared_site(tmp_path_factory, "site")


@pytest.fixture(scope="session")
def scripted_site(tmp_path_factory):
    return shared_site(tmp_path_factory, "scripted-site", with_scripted_reader)


@pytest.fixture
def file_host(scripted_site):
    """The phone host, with the scripted reader."""
    with FileHost(scripted_site) as running:
        yield running


@pytest.fixture(params=["laptop", "phone"])
def either_host(request):
    """For a screen that both hosts have. `-k laptop` leaves the slower one out."""
    return request.getfixturevalue("server" if request.param == "laptop" else "file_host")


@pytest.fixture
def new_phone(browser):
    phones = []

    def make(server, **options):
        phones.append(BrowserPhone(browser, server, **options))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [problem for phone in phones for problem in phone.problems] == []
