"""`marriage serve`, and finding the address to show."""

import socket

import cv2
import ifaddr
import numpy as np
import pytest
from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, MONOKAI
from rich.text import Text
from typer.testing import CliRunner

from marriage.cli import app
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from webapp import Server
from webapp.hosts.laptop import network

INKED_HALVES = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1), " ": (0, 0)}


def plug_in(monkeypatch, addresses):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


def served(monkeypatch, folder, encoding):
    """What `serve` prints in a colour terminal. It listens on loopback, and only prints the phones' address."""
    monkeypatch.setattr(network, "phone_hosts", lambda _host: ["192.0.2.1"])
    monkeypatch.setattr(Server, "run", lambda server: server._waitress.close())
    terminal = {"MARRIAGE_HOME": str(folder), "FORCE_COLOR": "1", "NO_COLOR": None, "TERM": "xterm-256color"}
    done = CliRunner(charset=encoding).invoke(app, ["serve", "--host=127.0.0.1", "--port=0"], env=terminal)
    assert done.exit_code == 0, done.output
    return done.stdout


def screen(output, theme):
    """The brightness of each half of each character, as a terminal with this theme shows it."""
    rows = []
    for line in Text.from_ansi(output).split():
        cells = []
        for at, character in enumerate(line.plain):
            style = line.get_style_at_offset(Console(), at)
            ink = style.color.get_truecolor(theme) if style.color else theme.foreground_color
            paper = style.bgcolor.get_truecolor(theme, False) if style.bgcolor else theme.background_color
            cells.append([np.mean(ink if inked else paper) for inked in INKED_HALVES[character]])
        rows += zip(*cells, strict=True)
    return np.array(rows, np.uint8)


def test_only_addresses_that_a_phone_can_reach_are_shown(monkeypatch):
    plug_in(monkeypatch, {"lo": "127.0.0.1", "eth0": "169.254.3.3", "wlan0": "10.0.0.5"})
    assert network.phone_hosts("0.0.0.0") == ["10.0.0.5"]
    assert network.phone_hosts("127.0.0.1") == []
    assert network.is_own("10.0.0.5")
    assert not network.is_own("10.0.0.6")


def test_links_are_of_the_ip_version_that_is_served(monkeypatch):
    plug_in(monkeypatch, {"lo": ("::1", 0, 0), "a": ("fe80::5", 0, 2), "b": ("fd00::5", 0, 0), "c": "10.0.0.5"})
    assert (network.phone_hosts("::"), network.own_host("::")) == (["fd00::5"], "::1")
    assert (network.phone_hosts("0.0.0.0"), network.own_host("0.0.0.0")) == (["10.0.0.5"], "localhost")
    assert (network.is_own("fd00::5"), network.is_own("fd00::6")) == (True, False)


@pytest.mark.parametrize(
    ("home", "virtual"),
    [
        ("en0", "bridge100"),
        ("en0", "utun3"),
        ("wlp2s0", "docker0"),
        ("br0", "lxdbr0"),
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "Hyper-V Virtual Ethernet Adapter"),
        ("Realtek PCIe GbE Family Controller", "TAP-Windows Adapter V9"),
    ],
)
def test_the_home_network_comes_before_virtual_ones(monkeypatch, home, virtual):
    plug_in(monkeypatch, {virtual: "192.168.64.1", home: "10.0.0.5"})
    assert network.phone_hosts("0.0.0.0") == ["10.0.0.5", "192.168.64.1"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("theme", [DEFAULT_TERMINAL_THEME, MONOKAI], ids=["light", "dark"])
def test_the_qr_code_is_dark_on_light_in_any_terminal(tmp_path, monkeypatch, theme, encoding):
    code, _, words = served(monkeypatch, tmp_path, encoding).partition("On phones on the same Wi-Fi: ")
    picture = cv2.resize(screen(code, theme), (400, 400), interpolation=cv2.INTER_NEAREST)
    assert (picture[0].min(), picture.min()) == (255, 0)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == words.split()[0]
    assert words.startswith("http://192.0.2.1:")


def test_a_nepali_data_folder_is_named_on_a_western_console(tmp_path, monkeypatch):
    assert "\\u0906\\u092e\\u093e. Press" in served(monkeypatch, tmp_path / "आमा", "cp1252")


def test_scores_are_kept_where_onnx_runtime_cannot_be_imported(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with ServerProcess(tmp_path / "data", real_reader=True) as server:
        phone = Phone.on_server(server.url).start_evening()
        phone.play_round(Asha=5)
        assert phone.totals() == {"Asha": 30, "Bikash": -15, "Chandra": -15}
        phone.open(phone.table + "deck")
        assert "DLL load failed" in phone.text()


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        arguments = ["serve", "--host=127.0.0.1", f"--port={port}"]
        result = CliRunner().invoke(app, arguments, env={"MARRIAGE_HOME": str(tmp_path)})
    assert result.exit_code == 2
    assert f"port {port}" in result.stderr
    assert "--port" in result.stderr
