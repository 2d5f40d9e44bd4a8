"""Users and invitations, for admins; and each user's own API tokens."""

from fastapi import APIRouter

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY, TheViewer
from api.links import PublicUrl
from api.service import TheService
from db.people import invites, tokens, users
from db.people.invites import Invite
from db.people.tokens import NewToken, Token
from db.people.users import User
from roundtable.errors import Conflict
from roundtable.pages import join_page
from roundtable.record import Record
from roundtable.talk.seating import Name
from roundtable.viewer import LOCAL_USER

router = APIRouter(prefix="/api", tags=["people"])


class Invitee(Record):
    name: Name
    admin: bool = False


class NewInvite(Invite):
    url: str


class TokenName(Record):
    name: Name


@router.get("/users", dependencies=[ADMINS_ONLY])
async def list_users(service: TheService) -> list[User]:
    return await service.database.read(users.everyone)


@router.delete("/users/{name}", status_code=204, dependencies=[ADMINS_ONLY], responses=may_answer(404, 409))
async def remove_user(service: TheService, viewer: TheViewer, name: str) -> None:
    """Ends their password, tokens, sessions and shared links. Their records stay."""
    await service.database.write(users.remove, viewer, name)


@router.post("/invites", status_code=201, dependencies=[ADMINS_ONLY], responses=may_answer(409))
async def invite_user(service: TheService, public_url: PublicUrl, invitee: Invitee) -> NewInvite:
    """The link is shown once, and works once. For a user who exists, it sets a new password."""
    invite, secret = await service.database.write(invites.add, invitee.name, admin=invitee.admin)
    return NewInvite(**dict(invite), url=public_url + join_page(secret))


@router.get("/invites", dependencies=[ADMINS_ONLY])
async def list_invites(service: TheService) -> list[Invite]:
    return await service.database.read(invites.waiting)


@router.delete("/invites/{name}", status_code=204, dependencies=[ADMINS_ONLY])
async def withdraw_invite(service: TheService, name: str) -> None:
    await service.database.write(invites.withdraw, name)


@router.post("/tokens", status_code=201, responses=may_answer(409, 429))
async def add_token(service: TheService, viewer: TheViewer, asked: TokenName) -> NewToken:
    """The token is shown once."""
    if viewer == LOCAL_USER:
        raise Conflict("Sign-in is off, so no token is needed.", code="sign_in_off")
    return await service.database.write(tokens.add, viewer.id, asked.name)


@router.get("/tokens")
async def list_tokens(service: TheService, viewer: TheViewer) -> list[Token]:
    return await service.database.read(tokens.of, viewer.id)


@router.delete("/tokens/{token_id}", status_code=204, responses=may_answer(404))
async def remove_token(service: TheService, viewer: TheViewer, token_id: str) -> None:
    """Ends the sessions that it began too."""
    await service.database.write(tokens.remove, viewer.id, token_id)
