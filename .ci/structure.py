"""Checks the layout that docs/reference/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
LINES_MAX = 12_000
RIG_NAMES = re.compile("gantry|console", re.IGNORECASE)


def code(path: Path) -> str:
    """A file's text without its comments and its unit tests."""
    text = path.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    return "" if path.name == "tests.rs" else re.sub(r"//.*", "", text)


def first_names(text: str, start: str) -> Iterator[str]:
    """The name that follows `start` in each path, or the first name of each path in a group."""
    for match in re.finditer(rf"(?<![\w:$]){start}(\w+|\{{)", text):
        if match[1] != "{":
            yield match[1]
            continue
        depth, is_first = 1, True
        for token in re.finditer(r"\w+|[{},]", text[match.end() :]):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                break
            if is_first:
                yield token[0]
            is_first = depth == 1 and token[0] == ","


def imports(root_file: Path) -> dict[str, set[str]]:
    """For each top-level module, the others that it uses."""
    source, root = root_file.parent, code(root_file)
    modules = set(re.findall(r"\bmod (\w+);", root))
    owners = {module: module for module in modules}
    for module, names in re.findall(r"\buse (?:self::|crate::)?(\w+)::([^;]+);", root):
        if module in modules:
            owners = dict.fromkeys(re.findall(r"\w+", names), module) | owners
    graph: dict[str, set[str]] = {module: set() for module in modules}
    for path in source.rglob("*.rs"):
        parts = path.relative_to(source).with_suffix("").parts
        if parts[0] in modules:
            to_root = "super::" * (len(parts) - (parts[-1] == "mod"))
            names = first_names(code(path), f"(?:crate::|{to_root})")
            graph[parts[0]] |= {owners[name] for name in names if name in owners} - {parts[0]}
    return graph


def faults(root_file: Path) -> Iterator[str]:
    """What is wrong with the crate that has this root."""
    texts = {path: path.read_text(encoding="utf-8") for path in root_file.parent.rglob("*.rs")}
    lines = sum(text.count("\n") for text in texts.values())
    print(f"{lines:6} lines in {root_file.parent.relative_to(ROOT)}")
    if lines > LINES_MAX:
        yield f"{root_file}: its crate has more than {LINES_MAX} lines"
    try:
        TopologicalSorter(imports(root_file)).prepare()
    except CycleError as error:
        yield f"{root_file}: an import cycle, {' <- '.join(error.args[1])}"
    for path, text in texts.items():
        if "#[doc(hidden)]" in text:
            yield f"{path}: a hidden item is public all the same"
        if root_file.parent == ROOT / "sim/core/src" and RIG_NAMES.search(text):
            yield f"{path}: the core names a rig"


def main() -> int:
    """Prints each crate's size, and then each fault."""
    roots = [*sorted(ROOT.glob("*/*/src/lib.rs")), ROOT / "sim/app/main.rs"]
    found = [fault for root in roots for fault in faults(root)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
