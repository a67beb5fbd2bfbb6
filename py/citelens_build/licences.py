"""The licences of what the extension bundles, as one text."""

import json
from collections.abc import Iterator
from importlib import metadata

from citelens_build.paths import EXTENSION, NODE_MODULES, ROOT
from citelens_build.runtime import BUNDLED_PACKAGES

_WITHIN = {
    "pyodide": "It holds CPython and its standard library, under the Python Software Foundation License 2.0.",
    "publicsuffixlist": "It holds the Public Suffix List, under MPL-2.0.",
    "pdfjs-dist": "The licences of its fonts, character maps and decoders are beside them in vendor/pdfjs.",
}


def licences() -> str:
    parts = [f"Citelens\n\n{(ROOT / 'LICENSE').read_text('utf-8')}"]
    for name, version, text in (*_node_packages(), *_python_packages()):
        parts.append("\n\n".join(filter(None, (f"{name} {version}", _WITHIN.get(name), text.strip()))) + "\n")
    return f"\n{'=' * 78}\n\n".join(parts)


def _node_packages() -> Iterator[tuple[str, str, str]]:
    for name in json.loads((EXTENSION / "package.json").read_text("utf-8"))["dependencies"]:
        described = json.loads((NODE_MODULES / name / "package.json").read_text("utf-8"))
        texts = [path.read_text("utf-8") for path in sorted((NODE_MODULES / name).glob("LICENSE*"))]
        if not texts:
            texts = [f"Licence: {described['license']}. Its text and the source: {described['repository']['url']}"]
        yield name, described["version"], "\n".join(texts)


def _python_packages() -> Iterator[tuple[str, str, str]]:
    for name in BUNDLED_PACKAGES:
        files = [file for file in metadata.files(name) or () if file.name.startswith("LICENSE")]
        yield name, metadata.version(name), "\n".join(file.read_text("utf-8") for file in files)
