"""The configured models. Keys go in, and never come out."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY, TheViewer
from api.parameters import ThePage
from api.quick_calls import make_quick_call
from api.service import TheService
from db.runs import model_limits, quick_calls
from roundtable.config import load_config
from roundtable.errors import InvalidInput
from roundtable.models import editing, listed, servers
from roundtable.models.catalog import load_catalog
from roundtable.models.fields import Address, Key, LitellmName, ModelFields, ModelName
from roundtable.models.providers import PROVIDERS
from roundtable.models.trial import ModelTestResult
from roundtable.quick_calls import ModelTestCall
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.talk.seating import Name
from roundtable.views import Refusal

router = APIRouter(prefix="/api", tags=["models"])


class ModelView(Record):
    name: str
    model: str
    default: bool
    small: bool
    english_only: bool
    local: bool
    problem: str | None
    editable: bool = Field(description="Whether it is in config.yaml, rather than set by the environment.")
    has_key: bool
    api_base: str | None = Field(description="For admins alone, and without any password or query.")
    context_window: int = Field(description="As configured or listed. A server of your own is also asked.")
    think: bool | None
    extra_body: dict[str, Any] | None = Field(description="For admins alone, and without what looks like a secret.")
    fallback: str | None
    tool_calls: bool
    use_responses_api: bool
    last_refusal: Refusal | None = Field(None, description="For admins alone. A test that passes clears it.")


class Preset(Record):
    id: str
    label: str
    prefix: str = Field(description="What goes before a model's name, for LiteLLM.")
    address: str | None = Field(description="Null where none need be given.")
    needs_key: bool
    models: list[str] = Field(description="Those that LiteLLM's list has.")


class ListingOrder(Record):
    provider: str
    api_base: Address | None = None
    api_key: Key | None = None


class NewModel(ModelFields):
    name: ModelName
    model: LitellmName


class ModelChoice(Record):
    name: Name


@router.get("/models")
async def list_models(service: TheService, viewer: TheViewer, page: ThePage) -> list[ModelView]:
    """The default comes first."""
    views = await asyncio.to_thread(_views, service.settings, for_admin=viewer.is_admin)
    refusals = await service.database.read(model_limits.refusals, views) if viewer.is_admin else {}
    return page.of([view.model_copy(update={"last_refusal": refusals.get(name)}) for name, view in views.items()])


@router.get("/model-providers")
def list_providers() -> list[Preset]:
    today = datetime.now(UTC).date()
    return [
        Preset(
            id=name,
            label=each.label,
            prefix=each.prefix,
            address=each.address if each.is_address_needed else None,
            needs_key=each.needs_key,
            models=listed.models_of(each.prefix, today) if each.models else [],
        )
        for name, each in PROVIDERS.items()
    ]


@router.post("/model-lists", dependencies=[ADMINS_ONLY], responses=may_answer(502))
async def list_providers_models(given: ListingOrder) -> list[str]:
    """Asks the provider, with the key that is given here and no other."""
    provider = PROVIDERS.get(given.provider)
    if provider is None or not (address := given.api_base or provider.address):
        raise InvalidInput("Choose a provider, and give its address if it has none of its own.")
    return await servers.list_models(provider, address, given.api_key)


@router.post("/models", dependencies=[ADMINS_ONLY], status_code=201, responses=may_answer(409))
def add_model(service: TheService, given: NewModel) -> ModelView:
    """Writes it into config.yaml. It counts from the next call, with no restart."""
    fields = ModelFields.model_validate(given.model_dump(exclude={"name"}, exclude_unset=True))
    editing.add_model(service.settings, given.name, fields)
    return _views(service.settings, for_admin=True)[given.name]


@router.patch("/models/{name:path}", dependencies=[ADMINS_ONLY], responses=may_answer(404, 409))
def change_model(service: TheService, name: str, fields: ModelFields) -> ModelView:
    editing.change_model(service.settings, name, fields)
    return _views(service.settings, for_admin=True)[name]


@router.delete("/models/{name:path}", dependencies=[ADMINS_ONLY], status_code=204, responses=may_answer(404, 409))
def remove_model(service: TheService, name: str) -> None:
    editing.remove_model(service.settings, name)


# A model's name may hold slashes, so the test is not beneath it.
@router.post("/model-tests", dependencies=[ADMINS_ONLY], responses=may_answer(429, 502))
async def test_model(service: TheService, viewer: TheViewer, given: ModelChoice) -> ModelTestResult:
    """Tries what a talk needs, in a few short calls by a worker. It sets `tool_calls: false` where that is needed."""
    call = ModelTestCall(model=load_catalog(service.settings).get(given.name).name)
    name = f"Test {given.name}"[:100]
    run_id = await make_quick_call(service, lambda session: quick_calls.start(session, viewer.id, name, call))
    result = ModelTestResult.model_validate(await service.database.read(quick_calls.result, run_id))
    view = _views(service.settings, for_admin=True).get(call.model)
    if view and view.editable and view.tool_calls and not view.small and result.tool_calls is False:
        await asyncio.to_thread(editing.change_model, service.settings, view.name, ModelFields(tool_calls=False))
        return result.model_copy(update={"changed": ("tool_calls",)})
    return result


def _views(settings: Settings, *, for_admin: bool) -> dict[str, ModelView]:
    catalog, in_file = load_catalog(settings), {entry.name for entry in load_config(settings).models}
    as_written = {spec.name: _masked(spec.extra_body) for spec in catalog.models if spec.extra_body}
    return {
        spec.name: ModelView(
            name=spec.name,
            model=spec.model,
            default=spec is catalog.default,
            small=spec.small,
            english_only=spec.english_only,
            local=spec.local,
            problem=spec.problem,
            editable=spec.name in in_file,
            has_key=spec.api_key is not None,
            api_base=_without_secrets(spec.api_base) if for_admin and spec.api_base else None,
            context_window=spec.context_window,
            think=spec.think,
            extra_body=as_written.get(spec.name) if for_admin else None,
            fallback=spec.fallback,
            tool_calls=spec.tool_calls,
            use_responses_api=spec.use_responses_api,
        )
        for spec in catalog.models
    }


def _masked(body: dict[str, Any]) -> dict[str, Any]:
    def shown(key: str, value: Any) -> Any:
        is_secret = isinstance(value, str) and re.search("key|token|secret|password|auth", key, re.IGNORECASE)
        return "***" if is_secret else _masked(value) if isinstance(value, dict) else value

    return {key: shown(str(key), value) for key, value in body.items()}


def _without_secrets(address: str) -> str:
    scheme, slashes, rest = address.rpartition("://")
    return f"{scheme}{slashes}{rest.rpartition('@')[2]}".partition("?")[0]
