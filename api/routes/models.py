"""The configured models. Keys go in, and never come out."""

from fastapi import APIRouter
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY, TheViewer
from api.parameters import ThePage
from api.quick_calls import make_quick_call
from api.service import TheService
from db.runs import quick_calls
from roundtable.config import load_config
from roundtable.models import editing
from roundtable.models.catalog import load_catalog
from roundtable.models.fields import LitellmName, ModelFields, ModelName
from roundtable.quick_calls import ModelTestCall, ModelTestResult
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.talk.seating import Name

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


class NewModel(ModelFields):
    name: ModelName
    model: LitellmName


class ModelChoice(Record):
    name: Name


@router.get("/models")
def list_models(service: TheService, viewer: TheViewer, page: ThePage) -> list[ModelView]:
    """The default comes first."""
    return page.of(list(_views(service.settings, for_admin=viewer.is_admin).values()))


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
    """One short call, made by a worker and not retried."""
    call = ModelTestCall(model=load_catalog(service.settings).get(given.name).name)
    name = f"Test {given.name}"[:100]
    run_id = await make_quick_call(service, lambda session: quick_calls.start(session, viewer.id, name, call))
    return ModelTestResult.model_validate(await service.database.read(quick_calls.result, run_id))


def _views(settings: Settings, *, for_admin: bool) -> dict[str, ModelView]:
    catalog, in_file = load_catalog(settings), {entry.name for entry in load_config(settings).models}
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
        )
        for spec in catalog.models
    }


def _without_secrets(address: str) -> str:
    scheme, slashes, rest = address.rpartition("://")
    return f"{scheme}{slashes}{rest.rpartition('@')[2]}".partition("?")[0]
