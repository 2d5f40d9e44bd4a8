"""The configured models. Keys never leave the server."""

from fastapi import APIRouter

from api.parameters import ThePage
from api.service import TheService
from roundtable.models.catalog import load_catalog
from roundtable.record import Record

router = APIRouter(prefix="/api/models", tags=["models"])


class ModelView(Record):
    name: str
    model: str
    default: bool
    small: bool
    local: bool
    problem: str | None


@router.get("")
def list_models(service: TheService, page: ThePage) -> list[ModelView]:
    """The default comes first."""
    catalog = load_catalog(service.settings)
    return [
        ModelView(
            name=spec.name,
            model=spec.model,
            default=spec is catalog.default,
            small=spec.small,
            local=spec.local,
            problem=spec.problem,
        )
        for spec in page.of(catalog.models)
    ]
