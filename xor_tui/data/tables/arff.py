"""ARFF, Weka's format: names in @attribute lines, % comments, and rows after @data."""

import re

_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_QUOTED = r"""'[^'\n]*'|"[^"\n]*\""""
_ATTRIBUTE = re.compile(rf"^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE | re.MULTILINE)
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|%.*")


def split_arff(text: str) -> tuple[list[str], str]:
    """The column names, and the rows as CSV, each on its own line still. Other text has no names."""
    data = _DATA.search(text) if "@" in text else None
    if not data or not (names := _ATTRIBUTE.findall(text[: data.start()])):
        return [], text
    rows = _QUOTED_OR_COMMENT.sub(_as_csv, text[data.end() :])
    return [name.strip("'\"") for name in names], "\n" * text.count("\n", 0, data.end()) + rows


def _as_csv(found: re.Match[str]) -> str:
    return '"' + found[1][1:-1].replace('"', '""') + '"' if found[1] else ""
