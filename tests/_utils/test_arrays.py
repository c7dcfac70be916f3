"""Validation of a user's numbers."""

import pytest
from support.errors import raises_code

from vocabcast._utils.arrays import require_integer, to_count_array
from vocabcast.exceptions import InputError
from vocabcast.notes import Option


@pytest.mark.parametrize("value", [0, 11, 2.5, "3", None, float("nan")])
def test_require_integer_rejects_non_integer_or_out_of_range_value(value):
    with raises_code("invalid_integer"):
        require_integer(value, "The size", 1, 10)


@pytest.mark.parametrize("validate", [require_integer, to_count_array])
@pytest.mark.parametrize("value", ["a", -1, 0.5])
def test_error_names_option_of_invalid_value(validate, value):
    with pytest.raises(InputError) as error_info:
        validate(value, Option("step"))
    assert error_info.value.options == ("step",)
