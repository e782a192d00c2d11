"""Reads the declarations of outflank.h, which cbindgen writes in one regular form."""

import re
from typing import NamedTuple


class Function(NamedTuple):
    returns: str
    name: str
    parameters: list  # of (type, name)


def code(header):
    return re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)


def functions(header):
    found = re.findall(r"^(\w[\w ]*[ *])(outflank_\w+)\(([^)]*)\);", code(header), re.MULTILINE)
    return [Function(returns.strip(), name, parameters(text)) for returns, name, text in found]


def parameters(text):
    pairs = [re.fullmatch(r"(.*[ *])(\w+)", item.strip()) for item in text.split(",")]
    return [(pair[1].strip(), pair[2]) for pair in pairs if pair]


def constants(header):
    return dict(re.findall(r"^#define (OUTFLANK_\w+) (.+)$", header, re.MULTILINE))
