"""Validation of measure parameters."""

from support.errors import raises_code

import vocabcast as vc


def test_describe_raises_on_parameter_of_other_measure(clustered):
    with raises_code("unused_measure_parameter") as raised:
        vc.describe(clustered, "vocd", threshold=0.7)
    assert (raised.value.options, raised.value.params["measures"]) == (("threshold",), ("mtld",))
