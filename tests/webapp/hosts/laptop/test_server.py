"""`marriage serve`, and finding the address to show."""

import socket

import ifaddr
import segno
from typer.testing import CliRunner

from marriage.cli import app
from webapp import Server
from webapp.hosts.laptop import network


def test_the_home_network_comes_before_virtual_ones(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "10.0.0.5"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.phone_hosts("0.0.0.0") == ["10.0.0.5", "172.17.0.1"]
    assert network.phone_hosts("127.0.0.1") == []
    assert network.is_own("10.0.0.5")
    assert not network.is_own("10.0.0.6")


def test_serve_prints_the_phones_address_as_a_qr_code(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(network, "phone_hosts", lambda _host: ["192.0.2.1"])
    monkeypatch.setattr(Server, "run", lambda server: server._waitress.close())
    result = CliRunner().invoke(app, ["serve", "--host=127.0.0.1", "--port=0"], env={"MARRIAGE_HOME": str(tmp_path)})
    url = next(word for word in result.stdout.split() if word.startswith("http://192.0.2.1:"))
    segno.make_qr(url).terminal(compact=True)
    assert result.stdout.startswith(capsys.readouterr().out)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        arguments = ["serve", "--host=127.0.0.1", f"--port={port}"]
        result = CliRunner().invoke(app, arguments, env={"MARRIAGE_HOME": str(tmp_path)})
    assert result.exit_code == 2
    assert f"port {port}" in result.stderr
    assert "--port" in result.stderr
