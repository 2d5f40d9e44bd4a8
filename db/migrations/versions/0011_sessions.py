"""Sessions, and what is still to be deleted in Prefect."""

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    pass
