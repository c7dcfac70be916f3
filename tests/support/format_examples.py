"""Example contents of each input format, shared by the format tests and the fuzz test."""

import json

from support.file_builders import (
    build_csv,
    build_docx,
    build_docx_run,
    build_eaf,
    build_epub,
    build_odt,
    build_parquet,
    build_pdf,
    build_xlsx,
)
from support.samples import make_word

CONLLU_TEXT = """# newdoc id = first
# text = Don't go!
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
3\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\t_
3.1\tgone\tgo\tVERB\tVB\t_\t_\t_\t_\t_
4\t!\t!\tPUNCT\t.\t_\t3\tpunct\t_\t_

# newdoc
1\tNew York\tNew York\tPROPN\tNNP\t_\t2\tnsubj\t_\t_
2\twent\tgo\tVERB\tVBD\t_\t0\troot\t_\t_
"""
VERTICAL_TEXT = """<doc id="a" genre='news &amp; views'>
<s>
Cats\tNNS\tcat
<\tSYM\t<
blorfs\tNNS\t<unknown>
<g/>
.\tSENT\t.
</s>
</doc>
<doc id="b">
R&amp;D\tNN\tR&amp;D
cat\tNN\tcat
</doc>
"""
CHAT_TEXT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Target_Child, MOT Mother
@ID:\teng|test|CHI|||||Target_Child|||
@ID:\teng|test|MOT|||||Mother|||
*CHI:\t&-um want [/] want xxx
\tcookies .
%mor:\tv|want n|cookie-PL .
*MOT:\tNo more .
%mor:\tco|no qn|more .
@End
"""
TEI_TEXT = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>A Tale</title></titleStmt></fileDesc>
</teiHeader><text><front><p>front</p></front><body><head>One</head><p><hi>T</hi>wo thr<lb break="no"/>
ee<lb/>four <choice><sic>fvie</sic> <corr>five</corr></choice><fw>page</fw></p>
<l>six</l><l>seven</l></body></text></TEI>"""
HTML_TEXT = """<!doctype html><html><head><title>Title</title><style>p {color: red}</style></head>
<body><h1>One</h1><p><b>T</b>wo<br>
thr<!-- comment -->ee</p><script>var hidden</script><ul><li>caf&eacute;<li>fünf</ul>"""

CHINESE_SENTENCE = "我们今天在北京大学学习中文，老师非常喜欢这个问题。"

_RECORDS = [
    {"id": "1", "text": '"Quoted" words,\nand a line', "genre": "NA"},
    {"id": "2", "text": "More words", "genre": "b"},
]
_ROWS = [list(_RECORDS[0]), *(list(record.values()) for record in _RECORDS)]
# File name to content. Every file contains the two documents of `_RECORDS`.
RECORD_FILES = {
    "a.jsonl": "\n\n".join(map(json.dumps, _RECORDS)),
    "a.json": json.dumps(_RECORDS),
    "a.csv": build_csv(_ROWS),
    "semicolons.csv": "\ufeffMy corpus;;\r\n" + build_csv(_ROWS, ";"),
    "a.tsv": build_csv(_ROWS, "\t"),
    "unquoted.tsv": "".join("\t".join(row).replace("\n", " ") + "\n" for row in _ROWS),
    "a.parquet": build_parquet(_RECORDS),
    "a.xlsx": build_xlsx(_ROWS),
}

WORD_COUNTS = {"the": 1234, "NA": 56, "007": 5, "null": 3, "a": 1}


def _format_rows(template, largest_count="1234"):
    """Return one line of `template` for each of `WORD_COUNTS`, with the count 1234 spelled as `largest_count`."""
    return "".join(
        template.format(word=word, count=largest_count if count == 1234 else count, rank=rank) + "\n"
        for rank, (word, count) in enumerate(WORD_COUNTS.items(), 1)
    )


# File name to content. Every file contains `WORD_COUNTS`, in the layout that one tool or locale exports.
FREQUENCY_LIST_FILES = {
    "plain.csv": "word,count\n" + _format_rows("{word},{count}"),
    "headless.csv": _format_rows("{count},{word}"),
    "german.csv": "sep=;\nWortliste 2024;\n\nWort;Anzahl\n" + _format_rows("{word};{count}", "1.234") + "Summe;1.299\n",
    "french.csv": _format_rows("{word};{count}", "1\u202f234"),
    "quoted.csv": "Word,Frequency\r\n" + _format_rows('"{word}","{count}"', "1,234"),
    "sketch-engine.csv": '"corpus","bnc"\n"subcorpus","-"\n"Item","Frequency","Relative frequency"\n'
    + _format_rows('"{word}",{count},0.5'),
    "antconc3.txt": "#Word Types: 5\n#Word Tokens: 1299\n#Search Hits: 0\n" + _format_rows("{rank}\t{count}\t{word}\t"),
    "antconc4.txt": "Type\tPOS\tHeadword\tRank\tFreq\tRange\tNormFreq\tNormRange\n"
    + _format_rows("{word}\t\t\t{rank}\t{count}\t1\t9.5\t1.0"),
    "uniq.txt": "      9 \n" + _format_rows("{count:>7} {word}"),
    "count-last.txt": _format_rows("{word} {count}"),
    "pandas.csv": ",word,n\n" + _format_rows("{rank},{word},{count}.0"),
    "sheet.xlsx": build_xlsx(
        [["Word list"], [], ["Frequency", "Word"], *([count, word] for word, count in WORD_COUNTS.items())]
    ),
}

DOCUMENT_TOKEN_COUNT = 300
_DOCUMENT_TEXT = " ".join(map(make_word, range(100, 100 + DOCUMENT_TOKEN_COUNT)))
# File extension to content. Every file contains the same `DOCUMENT_TOKEN_COUNT` tokens.
DOCUMENTS_BY_EXTENSION = {
    "docx": build_docx(f"<w:p>{build_docx_run(_DOCUMENT_TEXT)}</w:p>"),
    "odt": build_odt(f"<text:p>{_DOCUMENT_TEXT}</text:p>"),
    "epub": build_epub({"a": _DOCUMENT_TEXT}),
    "pdf": build_pdf([{700: _DOCUMENT_TEXT}]),
    "eaf": build_eaf({("a", "A", "a"): [(1, _DOCUMENT_TEXT)]}),
}
