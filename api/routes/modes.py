"""The router's modes. They are folders, so this route is synchronous and runs in a thread."""

from fastapi import APIRouter

from api.parameters import TheLanguage
from api.service import TheService
from roundtable.agents.agent import ROUTER_ID
from roundtable.record import Record
from roundtable.router.inquiry import load_modes

router = APIRouter(prefix="/api/modes", tags=["threads"])


class ModeView(Record):
    id: str
    name: str
    description: str = ""
    error: str | None = None  # It cannot be used until this is mended.


@router.get("")
def list_modes(service: TheService, language: TheLanguage) -> list[ModeView]:
    modes, broken = load_modes(service.settings, ROUTER_ID, language)
    return [
        *(ModeView(id=mode.id, name=mode.agent.name, description=mode.agent.description) for mode in modes),
        *(ModeView(id=each.id, name=each.id, error=each.message) for each in broken),
    ]
