"""`marriage site`: the whole scorer as a static site, for one phone."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.terminal import say


def site(
    folder: Annotated[Path, typer.Argument(help="Where to write the site. An earlier build there is replaced.")],
    address: Annotated[
        str, typer.Option(envvar="MARRIAGE_ADDRESS", help="Where it will be published, for the previews in chat apps.")
    ] = "",
    relay: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A Nostr relay that keeps the family's phones in step. May be repeated."),
    ] = None,
    open_it: Annotated[bool, typer.Option("--open", help="Then serve it on this computer, and open it.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Port for --open; 0 picks a free one.")] = 8001,
) -> None:
    """Build the scorer as a static site that runs on a phone, offline."""
    from webapp.hosts.phone.site.build import build_site
    from webapp.hosts.phone.site.tools import SiteError

    try:
        build_site(folder, address, say, relay or ())
    except SiteError as error:
        refuse(error)
    say(f"The site is in {folder}. Put that folder on any file host that has https.")
    if open_it:
        _serve(folder, port)


def _serve(folder: Path, port: int) -> None:
    import threading
    import webbrowser

    from webapp.hosts.phone.site.preview import preview_server

    try:
        server = preview_server(folder, port)
    except OSError as error:
        refuse(f"port {port} cannot be used ({error.strerror}); choose another with --port")
    url = f"http://localhost:{server.server_port}/"
    say(f"On this computer: {url} Press Ctrl+C to stop.")
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # a text browser does not return
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()
