"""Users. These commands work on the database itself: whoever can reach that is an admin already."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from db.core.database import Database

app = typer.Typer(help="Who may sign in. The first user switches sign-in on.", no_args_is_help=True)

_Admin = Annotated[bool, typer.Option("--admin", help="May change agents, clean up and open any record.")]


@app.command()
def add(name: str, admin: _Admin = False) -> None:
    """Add a user, and print their token once."""
    from db.people import users

    with _database() as database:
        token = database.write_now(users.add, name, admin=admin)
        if not any(user.admin for user in database.read_now(users.everyone)):
            print("There is no admin yet. The first one takes over the records made before sign-in.")
    print("Sign-in is on. This token is shown only once; set it as ROUNDTABLE_TOKEN for the other commands.")
    print(token)


@app.command()
def invite(name: str, admin: _Admin = False) -> None:
    """Print a link that works once, by which that user sets a password. It also mends a forgotten one."""
    from cli.service.discovery import running_service
    from db.people import invites
    from roundtable.pages import join_page
    from roundtable.settings import load_settings

    with _database() as database:
        made, secret = database.write_now(invites.add, name, admin=admin)
    settings = load_settings()
    service = running_service(settings)
    print(f"Send this link to {made.name}. It works once, until {made.expires_at:%Y-%m-%d}.")
    print((settings.public_url or (service.url if service else "http://127.0.0.1:8000")) + join_page(secret))


@app.command("list")
def list_users(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List the users, newest first."""
    from db.people import users

    with _database() as database:
        everyone = database.read_now(users.everyone)
    if as_json:
        print(json.dumps([user.model_dump(mode="json") for user in everyone], ensure_ascii=False, indent=2))
        return
    for user in everyone:
        role = "revoked" if user.revoked else "admin" if user.admin else "user"
        print(f"{user.created_at:%Y-%m-%d}  {role:8}{user.name}")
    if not everyone:
        print("There are no users, so sign-in is off.")


@app.command()
def revoke(name: str) -> None:
    """End a user's password, tokens and shared links. Their records stay, for `add` or `invite`."""
    from db.people import users

    with _database() as database:
        database.write_now(users.revoke, name)
    print("The token no longer works.")


@contextmanager
def _database() -> Iterator["Database"]:
    from db.core import schema
    from db.core.database import Database
    from roundtable.settings import load_settings

    with closing(Database(load_settings())) as database:
        schema.upgrade(database)
        yield database
