"""Format 2: gzipped JSON Lines. A header, the run, each topic with its cells, and their count.

Ballots, decisions and notes follow. A format that was released never changes: raise `FORMAT`, and
bring the older one forward as `format_1.py` does.
"""

from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from sumcurve.engine.plan import Plan
from sumcurve.library.voting.ballots import MAX_COMMENT_LENGTH, MAX_LABEL_LENGTH, Choice
from sumcurve.summary import Outcome

APPLICATION: Final = "sumcurve bundle"
FORMAT = 2
MAX_BYTES, MAX_LINE_BYTES = 4 * 10**9, 32 * 10**6
"""Both once it is unpacked."""
MAX_LINE_VALUES = 10**6
"""Two bytes of JSON can take a hundred in memory, so a line's length is not bound enough."""
THIS_RUN = 1
"""In a note's view, the id of the bundle's own run."""

# Squares of these still add up without overflow.
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
Amount = Annotated[float, Field(ge=0, le=1e100)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Time = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}\+00:00$")]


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
    created: Time
    credit: str


class TopicRecord(Record):
    kind: Literal["topic"] = "topic"
    id: str
    language: str
    documents: list[list[str]]
    references: list[str]
    fields: dict[str, str]
    facts: list[str]


class ValuesRecord(Record):
    numbers: list[Number | None]
    error: str | None
    detail: Any


class SummaryRecord(Record):
    text: str
    answer: str | None
    outcome: Outcome
    error: str | None
    seconds: Amount | None
    input_tokens: Count | None
    output_tokens: Count | None
    cost: Amount | None
    warnings: list[str]
    detail: dict[str, Any] | None
    values: dict[str, ValuesRecord]
    """By scorer."""


class ConditionRecord(Record):
    """Of the topic before it. A condition has one for each sample, and the first has the input."""

    kind: Literal["condition"] = "condition"
    noise: str
    level: float
    seed: int
    sample: Count
    achieved: dict[str, Number]
    input: Any
    """As `noise.packing` writes it. None if it was never made."""
    summaries: dict[str, SummaryRecord]
    """By system."""


class CountRecord(Record):
    """How many came before it, so that a loss shows even where the plan does not tell."""

    kind: Literal["count"] = "count"
    summaries: int = 0
    values: int = 0

    def add(self, record: ConditionRecord) -> None:
        self.summaries += len(record.summaries)
        self.values += sum(len(summary.values) for summary in record.summaries.values())


class SideRecord(Record):
    is_here: bool
    """Whether it is a system of the bundle's run."""
    system: str
    name: str


class QuestionRecord(Record):
    a_topic: str
    b_topic: str
    seed: Count
    a_sample: Count
    b_sample: Count


class VoteRecord(Record):
    question: Count
    voter: str = Field(max_length=MAX_LABEL_LENGTH)
    choice: Choice
    a_label: str = Field(max_length=MAX_LABEL_LENGTH)
    b_label: str = Field(max_length=MAX_LABEL_LENGTH)
    comment: str = Field(max_length=MAX_COMMENT_LENGTH)
    created: Time


class BallotRecord(Record):
    """A closed one. Its link and its voters' cookies stay behind."""

    kind: Literal["ballot"] = "ballot"
    uid: str = Field(pattern="^[0-9a-f]{32}$")
    a: SideRecord
    b: SideRecord
    noise: str
    level: float
    judge: str
    created: Time
    closed: Time
    questions: list[QuestionRecord]
    votes: list[VoteRecord]


class DecisionRecord(Record):
    kind: Literal["decision"] = "decision"
    choice: Literal["ship", "hold", "more data"]
    title: str
    who: str
    why: str
    figures: dict[str, list[Any]]
    created: Time


class NoteRecord(Record):
    kind: Literal["note"] = "note"
    page: str
    view: dict[str, list[str]]
    """Here a run's id is `THIS_RUN` or `notes.NOT_BUNDLED`."""
    title: str
    text: str
    created: str


MeetingRecord = BallotRecord | DecisionRecord | NoteRecord
"""What a team adds to a run. A run with more of these is still the same run."""
AnyRecord = RunRecord | TopicRecord | ConditionRecord | CountRecord | MeetingRecord
RECORD: TypeAdapter[AnyRecord] = TypeAdapter(Annotated[AnyRecord, Field(discriminator="kind")])


class Resolved(Record):
    """The parts of `Planned.resolved` that pages show."""

    prompt: str | list[dict[str, Any]] = ""
    options: dict[str, Any] = {}
    rubric: str = ""


def checked(plan: Plan) -> Plan:
    """With every value of its declared type, so that equal plans are written alike."""
    return TypeAdapter(Plan).validate_python(plan.to_settings())


def is_too_large(line: bytes) -> bool:
    if len(line) > MAX_LINE_BYTES:
        return True
    # Every value follows one of these. The few that stand inside texts do no harm.
    return len(line) > MAX_LINE_VALUES and sum(map(line.count, b",[{")) > MAX_LINE_VALUES
