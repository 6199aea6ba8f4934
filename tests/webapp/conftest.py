import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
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
