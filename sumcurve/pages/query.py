"""What a page is asked to show. A query is also the page's URL, and what a pin keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self, get_args, get_origin
from urllib.parse import parse_qs, urlencode, urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sumcurve.noise.registry import ORIGINAL

Parameters = Mapping[str, Sequence[str]]
"""A URL's parameters, each of which may be given several times."""

FIRST_PAGE = "overview"


@dataclass(frozen=True)
class Link:
    """A view of any page."""

    page: str
    parameters: Parameters

    @classmethod
    def to(cls, page: str, /, **values: object) -> "Link":
        """`values` are named as in the URL. Those that are None are left out."""
        return cls(page, {name: written(v) for name, v in values.items() if v is not None})

    @classmethod
    def parse(cls, address: str) -> "Link":
        parts = urlsplit(address)
        page = parts.path.rpartition("/")[2] or FIRST_PAGE
        return cls(page, parse_qs(parts.query, keep_blank_values=True))

    @cached_property
    def address(self) -> str:
        path = "/" if self.page == FIRST_PAGE else f"/{self.page}"
        return f"{path}?{urlencode(self.parameters, doseq=True, safe='/:=')}".removesuffix("?")


class PageQuery(BaseModel):
    """A field is a text, a number, a bool or a tuple. None leaves the choice to the page."""

    model_config = ConfigDict(frozen=True, validate_by_name=True)

    page_name: ClassVar[str]
    anchors: ClassVar[tuple[str, ...]] = ()
    """Fields whose defaults go into the address, since "the latest run" changes by the day."""
    fleeting: ClassVar[tuple[str, ...]] = ()
    """Fields that the next change of a control clears, such as a list's page number."""

    @classmethod
    def parse(cls, parameters: Parameters) -> tuple[Self, list[str]]:
        """The query, and the fields whose values made no sense. Unknown names are ignored."""
        values: dict[str, Any] = {}
        for name, field in cls.model_fields.items():
            if given := parameters.get(field.alias or name):
                is_several = _is_tuple(field.annotation)
                values[name] = tuple(filter(None, given)) if is_several else given[-1]
        values = {name: value for name, value in values.items() if value != ""}
        try:
            return cls(**values), []
        except ValidationError as error:
            wrong = list(dict.fromkeys(str(fault["loc"][0]) for fault in error.errors()))
            return cls(**{name: v for name, v in values.items() if name not in wrong}), wrong

    def replace(self, **changes: object) -> Self:
        """None returns a field to its default."""
        values = dict(self) | changes
        return type(self)(**{name: value for name, value in values.items() if value is not None})

    def link(self, **changes: object) -> Link:
        query = self.replace(**changes) if changes else self
        return Link.to(self.page_name, **query.model_dump(by_alias=True, exclude_defaults=True))


class RunQuery(PageQuery):
    """Of a page that is about one metric of one run."""

    anchors: ClassVar[tuple[str, ...]] = ("run", "metric", "statistic")

    run: int | None = None
    metric: str | None = None
    statistic: str | None = Field(default=None, alias="field")
    where: tuple[str, ...] = ()


def written(value: object) -> list[str]:
    """As a URL has it. An empty choice is one empty value, which differs from no choice."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each) for each in values] or [""]


def level_key(noise: str, level: float) -> str:
    """A condition as a URL has it, such as `speech=0.3`."""
    return noise if noise == ORIGINAL else f"{noise}={level}".removesuffix(".0")


def _is_tuple(annotation: Any) -> bool:
    return any(get_origin(each) is tuple for each in (annotation, *get_args(annotation)))
