"""Describes the names and commands that programs may rely on.

At a release, `python -m tests.released.surface > tests/released/surface.json` records what it promises.
"""

import dataclasses
import inspect
import json
from importlib import import_module

from typer.main import get_command

from marriage.cli import app

_DECKS = ("DeckError", "DeckShelf", "TaughtDeck")


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception with no constructor of its own
        return []
    return [_parameter(each) for each in parameters if each.name != "self"]


def _parameter(each):
    """`*name` is keyword-only, and `name=...` has a default that is not a plain value."""
    name = {each.KEYWORD_ONLY: "*", each.VAR_POSITIONAL: "**", each.VAR_KEYWORD: "**"}.get(each.kind, "") + each.name
    if each.default is each.empty:
        return name
    return f"{name}={each.default!r}" if isinstance(each.default, str | int | float | None) else f"{name}=..."


def _class(kind):
    inherited = {name for base in kind.__mro__ if base.__module__ == "builtins" for name in vars(base)}
    fields = {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    names = sorted(name for name in {*dir(kind), *fields} - inherited if not name.startswith("_"))
    methods = {name: method for name in names if inspect.isroutine(method := getattr(kind, name, None))}
    return {
        "parameters": _parameters(kind),
        "attributes": names,
        "bases": [base.__name__ for base in kind.__mro__[1:] if base.__module__ == "builtins"],
        "methods": {name: _parameters(method) for name, method in methods.items()},
    }


def described(path):
    module, _, name = path.rpartition(".")
    value = getattr(import_module(module), name)
    if inspect.isclass(value):
        return _class(value)
    if inspect.isroutine(value):
        return {"parameters": _parameters(value)}
    return {"keys": list(value)} if name.isupper() and hasattr(value, "keys") else {}


def _default(option):
    return None if option.name == "threads" else str(option.default)  # that one follows the machine


def commands():
    """Each command's arguments in order, and its flags with their defaults."""
    return {
        name: {
            "arguments": [each.name for each in command.params if each.param_type_name == "argument"],
            "required": [each.name for each in command.params if each.required],
            "flags": {flag: _default(each) for each in command.params for flag in each.opts if flag[0] == "-"},
        }
        for name, command in get_command(app).commands.items()
    }


if __name__ == "__main__":
    paths = [f"{module}.{name}" for module in ("scoring", "vision", "webapp") for name in import_module(module).__all__]
    paths += [f"vision.decks.{name}" for name in _DECKS]
    print(json.dumps({"names": {path: described(path) for path in paths}, "commands": commands()}, indent=1))
