"""Prints `_native.pyi` with the docstrings of the built module, which editors cannot read.

The signatures in the stub are its source. The docstrings' source is the comments in `python/src`.
"""

import ast
import inspect
import textwrap
from pathlib import Path

from outflank import _native


def document(owner: object, body: list[ast.stmt], indent: str) -> None:
    for node in body:
        if not isinstance(node, ast.ClassDef | ast.FunctionDef) or node.name.startswith("_"):
            continue
        item = getattr(owner, node.name)
        first, *rest = (inspect.getdoc(item) or "").splitlines(keepends=True)
        text = first + (textwrap.indent("".join(rest), indent) + f"\n{indent}" if rest else "")
        members = [member for member in node.body if not isinstance(member, ast.Expr)]
        node.body = [ast.Expr(ast.Constant(text)), *members]
        document(item, members, indent + "    ")


if __name__ == "__main__":
    stub = ast.parse((Path(__file__).parent / "outflank/_native.pyi").read_text(encoding="utf-8"))
    document(_native, stub.body, "    ")
    print(ast.unparse(stub))
