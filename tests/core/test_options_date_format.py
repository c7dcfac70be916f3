"""`date_format` is validated even if no column is compared."""

import pytest
from support.errors import raises_code

import vocabcast as vc


@pytest.mark.parametrize("function", [vc.count, vc.read])
@pytest.mark.parametrize(("date_format", "code"), [("dd/mm", "invalid_date_format"), ("yaer=%Y", "invalid_choice")])
def test_invalid_date_format_is_rejected(function, date_format, code):
    with raises_code(code):
        function([{"text": "one", "year": 1850}], date_format=date_format)
