"""`marriage serve`: the page that the players' phones open."""

import re
import tempfile
from typing import Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder
from marriage.terminal import say


def serve(
    host: Annotated[str, typer.Option(help="Address to listen on; 127.0.0.1 keeps other devices out.")] = "0.0.0.0",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Port to listen on; 0 picks a free one.")] = 8000,
    site: Annotated[str, typer.Option(help="Address of a published site, for the family's link to open.")] = "",
) -> None:
    """Keep score on everyone's phones, over the home Wi-Fi."""
    from marriage.qr_code import print_qr_code
    from webapp import Server, StartError

    if site and not re.fullmatch(r"https?://[\w.:/~%-]{1,200}", site, re.ASCII):
        refuse(f"{site!r} is not a site's address: copy it from the browser's address bar, up to any ? or #")
    try:
        server = Server(data_folder(), host, port, site=site)
    except StartError as error:
        refuse(error)

    if server.phone_urls:
        print_qr_code(server.phone_urls[0])
        say(f"On phones on the same Wi-Fi: {' or '.join(server.phone_urls)}")
    else:
        say("Phones cannot join: this address is on no network that they share.")
    say(f"On this computer: {server.own_url}")
    say(f"Evenings are kept in {data_folder()}. Press Ctrl+C to stop.")
    # Large uploads and exports pass through unnamed files, which belong with the rest of the data.
    usual, tempfile.tempdir = tempfile.tempdir, str(data_folder().absolute())
    try:
        server.run()
    finally:
        tempfile.tempdir = usual
