"""Format 1: gzipped JSON Lines. A header, the run, then each topic with its cells, then notes.

It holds no key, no folder and no answer of a model beyond the summaries. A format that was
released never changes: raise `FORMAT`, and keep reading the older ones.
"""

from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from sumcurve.engine.plan import Plan

APPLICATION: Final = "sumcurve bundle"
FORMAT = 1
MAX_BYTES, MAX_LINE_BYTES = 4 * 10**9, 200 * 10**6
"""Both once it is unpacked."""


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Header(Record):
    application: Literal["sumcurve bundle"]
    format: int
    name: str = ""
    """The run's. It stands here, since a renamed run is still the same one."""


class RunRecord(Record):
    kind: Literal["run"] = "run"
    plan: dict[str, Any]
    imported: list[str]
    is_finished: bool
    created: str = Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}\+00:00$")
    credit: str


class TopicRecord(Record):
    kind: Literal["topic"] = "topic"
    id: str
    language: str
    documents: list[list[str]]
    references: list[str]
    fields: dict[str, str]


class ValuesRecord(Record):
    numbers: list[float | None]
    error: str | None
    detail: Any


class SummaryRecord(Record):
    text: str
    error: str | None
    seconds: float | None
    warnings: list[str]
    detail: dict[str, Any] | None
    values: dict[str, ValuesRecord]
    """By scorer."""


class ConditionRecord(Record):
    """Of the topic before it."""

    kind: Literal["condition"] = "condition"
    noise: str
    level: float
    seed: int
    achieved: dict[str, float]
    input: Any
    """As `noise.packing` writes it. None if it was never made."""
    summaries: dict[str, SummaryRecord]
    """By system."""


class NoteRecord(Record):
    kind: Literal["note"] = "note"
    page: str
    view: dict[str, list[str]]
    """Here a run's id is `THIS_RUN` or `ANOTHER_RUN`."""
    title: str
    text: str
    created: str


THIS_RUN, ANOTHER_RUN = "this", "0"
AnyRecord = RunRecord | TopicRecord | ConditionRecord | NoteRecord
RECORD: TypeAdapter[AnyRecord] = TypeAdapter(Annotated[AnyRecord, Field(discriminator="kind")])


def checked(plan: Plan) -> Plan:
    """With every value of its declared type, so that equal plans are written alike."""
    return TypeAdapter(Plan).validate_python(plan.to_settings())
