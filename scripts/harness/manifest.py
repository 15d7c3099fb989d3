"""The list of benchmark graphs, and getting their files from a folder or from their publishers."""

import shutil
import tomllib
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from harness.graphs import uncompressed_name

DOWNLOAD_PATIENCE_S = 60


class FetchError(Exception):
    """A graph's file is not to be had."""


@dataclass(frozen=True)
class Dataset:
    name: str
    suite: str
    url: str
    licence: str
    credit: str
    nodes: int
    edges: int
    aliases: Sequence[str] = ()

    @property
    def file_name(self) -> str:
        return self.url.rsplit("/", 1)[-1]


def load(path: Path) -> list[Dataset]:
    return [Dataset(name, **fields) for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()]


def find(dataset: Dataset, folder: Path) -> Path | None:
    """The graph's file anywhere below a folder, under any compression."""
    names = {uncompressed_name(name) for name in (dataset.file_name, *dataset.aliases)}
    return min((path for path in folder.rglob("*") if uncompressed_name(path.name) in names), default=None)


def obtain(dataset: Dataset, local: Path | None, downloads: Path) -> Path:
    """The graph's file from the local folder if one is given, and else from an earlier or a new download."""
    if found := find(dataset, local or downloads):
        return found
    if local:
        raise FetchError(f"{local} holds no {dataset.file_name}; get it from {dataset.url}")
    return download(dataset.url, downloads / dataset.file_name)


def download(url: str, target: Path) -> Path:
    """Saves a file whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.part")
    try:
        with urllib.request.urlopen(url, timeout=DOWNLOAD_PATIENCE_S) as response, draft.open("wb") as file:
            shutil.copyfileobj(response, file)
            promised = int(response.headers.get("Content-Length", file.tell()))
            if file.tell() != promised:
                raise FetchError(f"{url} ended after {file.tell()} of {promised} bytes")
        return draft.replace(target)
    except (OSError, HTTPException) as error:
        raise FetchError(f"{url} cannot be fetched ({error}); --from takes a local folder") from error
    finally:
        draft.unlink(missing_ok=True)
