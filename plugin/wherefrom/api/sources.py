"""Putting documents and graphs in."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from wherefrom.api.base import Base, PathName, Paths, listed
from wherefrom.catalog import versions
from wherefrom.errors import UsageError
from wherefrom.language.tables import TABLE_SUFFIXES
from wherefrom.model.report import Estimate, Progress, Report, no_progress

if TYPE_CHECKING:
    from wherefrom.ingest.enrich import PaidExtractor
    from wherefrom.ingest.uploads import Upload


log = logging.getLogger(__name__)


class Sources(Base):
    def ingest(
        self,
        paths: Paths,
        *,
        collection: str | None = None,
        replaces: PathName | None = None,
        prompts: Sequence[str] = (),
        ontology: PathName | None = None,
        schema: PathName | None = None,
        keep_missing: bool = False,
        encoding: str | None = None,
        jobs: int = 1,
        upload: Upload | None = None,
        progress: Progress = no_progress,
    ) -> Report:
        """Stores documents. A file or chunk that fails is in the report's `failures`, and stops no other.

        Unless told to `keep_missing`, it follows files that moved and retires those that were deleted."""
        from wherefrom.index.text.fresh import FreshPassages
        from wherefrom.ingest.documents import ingest
        from wherefrom.ingest.missing_extractions import missing_extractions
        from wherefrom.ingest.reading import FileSet
        from wherefrom.retrieve.graph.links import TextChange, are_behind

        extractors, target = self._extractors(prompts, ontology, schema), self._writable(collection)
        files = FileSet(
            listed(paths),
            replaces=_named(replaces),
            keep_missing=keep_missing,
            encoding=encoding,
            upload=upload,
        )
        fresh, since = FreshPassages(target), target.state().revision if self.store.exists() else None
        report = ingest(target, files, progress=progress, note=fresh.note)
        if report.repaired:
            self._retrievers.pop(target.name, None)
        report.lapses += missing_extractions(target, report.revised, [each.name for each in extractors])
        if report.changed or are_behind(target):
            self.retriever(target.name).warm(passages=fresh, change=TextChange(since, report.touched))
        if extractors:
            from wherefrom.ingest.enrich import enrich

            enrich(target, extractors, report, jobs=max(jobs, 1), progress=progress)
        return report

    def estimate(
        self,
        paths: Paths,
        *,
        collection: str | None = None,
        replaces: PathName | None = None,
        prompts: Sequence[str] = (),
        ontology: PathName | None = None,
        schema: PathName | None = None,
        keep_missing: bool = False,
        encoding: str | None = None,
    ) -> Estimate:
        """`ingest --dry-run`: what `ingest` would change, and the calls and tokens that it would need."""
        from wherefrom.ingest.enrich import estimate
        from wherefrom.ingest.reading import FileSet

        extractors = self._extractors(prompts, ontology, schema)
        files = FileSet(
            listed(paths), replaces=_named(replaces), keep_missing=keep_missing, encoding=encoding
        )
        return estimate(self._writable(collection), extractors, files)

    def load(
        self,
        paths: Paths,
        *,
        collection: str | None = None,
        replaces: PathName | None = None,
        keep_missing: bool = False,
        upload: Upload | None = None,
        progress: Progress = no_progress,
    ) -> Report:
        """Stores RDF files, or the rows of tables, as graphs."""
        from wherefrom.ingest.rdf import load
        from wherefrom.retrieve.graph.fresh import FreshGraphs
        from wherefrom.retrieve.graph.links import are_behind

        target, fresh = self._writable(collection), FreshGraphs()
        report = load(
            target,
            listed(paths),
            replaces=_named(replaces),
            progress=progress,
            note=fresh.note,
            keep_missing=keep_missing,
            upload=upload,
        )
        if report.repaired:
            self._retrievers.pop(target.name, None)
        if report.changed or are_behind(target):
            # Unlike `ingest`, it writes faster than the store compacts. That ends beside the indexing.
            with ThreadPoolExecutor(1) as pool:
                tidied = pool.submit(self.store.tidy)
                self.retriever(target.name).warm(graphs=fresh)
                tidied.result()
        if report.changed and any(str(each).lower().endswith(TABLE_SUFFIXES) for each in listed(paths)):
            for join in self.retriever(target.name).graph.joins(target.state()):
                log.warning("%s", join.said)
        return report

    def documents(self, *, collection: str | None = None, history: bool = False) -> list[versions.Version]:
        """The current version of each document; with `history`, the older ones too."""
        found = versions.all_versions(self.collection(collection))
        return [version for version in found if history or version.until is None]

    def _extractors(
        self, prompts: Sequence[str], ontology: PathName | None, schema: PathName | None
    ) -> Sequence[PaidExtractor]:
        if not self.settings.uses_llm(self.settings.extractor):
            if prompts or ontology or schema:
                raise UsageError("a prompt, ontology or schema needs an LLM extractor; set WHEREFROM_LLM_URL")
            return ()
        from wherefrom.extract.llm import extractors

        return extractors(
            self._model,
            prompts,
            ontology=Path(ontology) if ontology else None,
            schema=Path(schema) if schema else None,
        )


def _named(path: PathName | None) -> str | None:
    return None if path is None else str(path)
