"""`marriage serve`: the page that the players' phones open."""

from typing import Annotated

import typer

from marriage.home import data_folder


def serve(
    host: Annotated[str, typer.Option(help="Address to listen on; 127.0.0.1 keeps other devices out.")] = "0.0.0.0",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Port to listen on; 0 picks a free one.")] = 8000,
) -> None:
    """Keep score on everyone's phones, over the home Wi-Fi."""
    import segno

    from webapp import Server, StartError

    try:
        server = Server(data_folder(), host, port)
    except StartError as error:
        typer.echo(f"error: {error}", err=True)
        raise typer.Exit(2) from error

    if server.phone_urls:
        try:
            segno.make_qr(server.phone_urls[0]).terminal(compact=True)
        except UnicodeEncodeError:  # output that is not UTF-8 has no half blocks
            segno.make_qr(server.phone_urls[0]).terminal()
        typer.echo(f"On phones on the same Wi-Fi: {' or '.join(server.phone_urls)}")
    else:
        typer.echo("Phones cannot join: this address is on no network that they share.")
    typer.echo(f"On this computer: {server.own_url}")
    typer.echo(f"Evenings are kept in {data_folder()}. Press Ctrl+C to stop.")
    server.run()
