"""A concordance of five hits in three texts, with a metadata table."""

import vocabcast as vc

_TEXT_TABLE = "id,words,year,gender\na,100,1700,f\nb,200,1750,m\nc,300,1800,f\n"
_HIT_TABLE = (
    "id,lemma,variant,line\nb,ability,ity,1\na,goodness,ness,7\nb,goodness,ness,9\na,goodness,ness,12\nb,city,ity,30\n"
)


def read_concordance(directory, **options):
    """Write the concordance and its metadata table to `directory`, and return the sample read with `options`."""
    hits_path, texts_path = directory / "hits.csv", directory / "texts.csv"
    hits_path.write_text(_HIT_TABLE)
    texts_path.write_text(_TEXT_TABLE)
    return vc.read(hits_path, type_column="lemma", document_column="id", metadata=texts_path, **options)
