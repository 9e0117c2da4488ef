from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A part of config.json."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)
