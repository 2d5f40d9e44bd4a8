"""The commands that run the service, whole or a part at a time."""

from typing import Annotated

import typer

app = typer.Typer()
db_app = typer.Typer(help="The database.", no_args_is_help=True)

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]


@app.command()
def up(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    prefect_port: Annotated[int, typer.Option(min=0, max=65535, help="The embedded Prefect server's port.")] = 4200,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Start no worker.")] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="How many workers; each can keep a core busy.")
    ] = 1,
    no_deploy: Annotated[bool, typer.Option("--no-deploy", help="Leave Prefect's deployments as they are.")] = False,
) -> None:
    """Start everything: Prefect (unless PREFECT_API_URL names one), a worker and the API."""
    from cli.service.startup import Plan, run_in_foreground
    from roundtable.settings import load_settings

    run_in_foreground(
        load_settings(), Plan(host, port, prefect_port, workers=0 if no_worker else workers, deploy=not no_deploy)
    )


@app.command()
def api(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Start the API alone, against PREFECT_API_URL or the service running on this home."""
    from cli.service import parts
    from cli.service.discovery import join_running_service
    from cli.service.network import listen, require_users_to_listen_on
    from roundtable.settings import load_settings

    settings = load_settings()
    require_users_to_listen_on(settings, host)
    join_running_service(settings)
    parts.api(listen(host, port, "--port"))


@app.command()
def worker() -> None:
    """Start a worker alone, against PREFECT_API_URL or the service running on this home."""
    from cli.service import parts
    from cli.service.discovery import join_running_service
    from roundtable.settings import load_settings

    join_running_service(load_settings())
    parts.worker()


@app.command()
def prefect(host: Host = "127.0.0.1", port: Port = 4200) -> None:
    """Start the embedded Prefect server alone, behind PREFECT_SERVER_API_AUTH_STRING."""
    from cli.service import parts
    from cli.service.network import listen, prefect_password
    from roundtable.errors import ConfigError

    if not prefect_password():
        raise ConfigError("Set PREFECT_SERVER_API_AUTH_STRING=user:password, or use `roundtable up`.")
    parts.prefect(listen(host, port, "--port"))


@app.command()
def deploy() -> None:
    """Register the work pool and the deployments with the Prefect server at PREFECT_API_URL, or this home's."""
    from cli.service import parts
    from cli.service.discovery import join_running_service
    from roundtable.settings import load_settings

    join_running_service(load_settings())
    parts.deploy()
    print("The deployments are registered.")


@db_app.command()
def upgrade() -> None:
    """Migrate the database to this release."""
    from cli.service.startup import migrate
    from roundtable.settings import load_settings

    print(f"{migrate(load_settings())} is up to date.")
