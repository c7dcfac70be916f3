"""Every public function accepts the same kinds of input."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import vocabcast as vc

# Each returns a part of its function's result that can be compared with ==.
FUNCTIONS = {
    "read": lambda data: list(vc.read(data)),
    "count": lambda data: vc.count(data).spectrum,
    "forecast": lambda data: vc.forecast(data).types,
    "plan": lambda data: vc.plan(data).answers,
    "fit": lambda data: vc.fit("zm", data).model,
    "fit_several": lambda data: vc.fit_several(["zm"], data).rows(),
    "describe": lambda data: vc.describe(data, "mtld").rows()[0]["mtld"],
    "backtest": lambda data: vc.backtest(data, "default", shares=["50%"]).cases[0].estimate,
    "compare": lambda data: vc.compare({"a": data, "b": data}, size="1k", permutations=39).groups[0].value,
    "zipf_indices": lambda data: vc.zipf_indices(data).rows(),
    "burstiness": lambda data: vc.burstiness(data).words,
    "non_randomness": lambda data: vc.non_randomness(data).p,
    "join": lambda data: vc.join([data, data]).n_tokens,
    "measure": lambda data: vc.measures.richness.yule_k(data),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_result_is_independent_of_input_type(name, sample, write_file):
    function = FUNCTIONS[name]
    words = list(sample.prefix(4000))
    path = write_file(" ".join(words))
    columns = [words, np.array(words), pd.Series(words), pl.Series(words), pa.array(words), pa.chunked_array([words])]
    inputs = [path, str(path), [str(path)], *columns, pd.DataFrame({"text": [" ".join(words)]})]
    assert [function(data) for data in inputs] == [function(vc.read(path))] * len(inputs)
