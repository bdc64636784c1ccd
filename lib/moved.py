"""Modules that have moved. An old path still imports, and gives the very same module as the new one."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

NEW_PATHS = {
    "lib.audit.asides": "lib.reading.asides",
    "lib.audit.cells": "lib.reading.cells",
    "lib.audit.dates": "lib.reading.dates",
    "lib.audit.formats": "lib.reading.formats",
    "lib.audit.formats.delimited": "lib.reading.formats.delimited",
    "lib.audit.formats.merges": "lib.reading.formats.merges",
    "lib.audit.formats.statistical": "lib.reading.formats.statistical",
    "lib.audit.formats.xls": "lib.reading.formats.xls",
    "lib.audit.formats.xlsx": "lib.reading.formats.xlsx",
    "lib.audit.header": "lib.reading.header",
    "lib.audit.kinds": "lib.reading.kinds",
    "lib.audit.layout": "lib.reading.layout",
    "lib.audit.limits": "lib.reading.limits",
    "lib.audit.names": "lib.reading.names",
    "lib.audit.sources": "lib.reading.sources",
    "lib.audit.table": "lib.reading.table",
    "lib.ui.address": "lib.server.address",
    "lib.ui.browser": "lib.ui.record.browser",
    "lib.ui.budget": "lib.server.budget",
    "lib.ui.checkup": "lib.server.checkup",
    "lib.ui.config": "lib.server.config",
    "lib.ui.defaults": "lib.server.defaults",
    "lib.ui.deployment": "lib.server.deployment",
    "lib.ui.downloads": "lib.server.downloads",
    "lib.ui.exhibits": "lib.ui.workshop.exhibits",
    "lib.ui.facilitator": "lib.ui.workshop.facilitator",
    "lib.ui.follower": "lib.ui.workshop.follower",
    "lib.ui.guard": "lib.server.guard",
    "lib.ui.internals": "lib.server.internals",
    "lib.ui.kept": "lib.ui.record.kept",
    "lib.ui.leading": "lib.ui.workshop.leading",
    "lib.ui.live": "lib.ui.workshop.live",
    "lib.ui.own_questions": "lib.ui.workshop.own_questions",
    "lib.ui.place": "lib.ui.record.place",
    "lib.ui.plan_changes": "lib.ui.workshop.plan_changes",
    "lib.ui.planning": "lib.ui.workshop.planning",
    "lib.ui.presenter": "lib.ui.workshop.presenter",
    "lib.ui.probe": "lib.server.probe",
    "lib.ui.room": "lib.ui.workshop.room",
    "lib.ui.sessions": "lib.server.sessions",
    "lib.ui.shared_results": "lib.server.shared_results",
    "lib.ui.shelf": "lib.server.prepared",
    "lib.ui.trial": "lib.server.trial",
    "lib.ui.updates": "lib.server.updates",
    "lib.ui.warmup": "lib.server.warmup",
    "lib.ui.weight": "lib.server.weight",
}


class _Forwarder:
    """Both a finder and a loader, in the sense of `importlib.abc`."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in NEW_PATHS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # Python hands the importer whatever is in `sys.modules` afterwards.
        sys.modules[module.__name__] = import_module(NEW_PATHS[module.__name__])


def forward_old_paths() -> None:
    # First, or a moved package's modules would be found again through its new folder, and loaded twice.
    sys.meta_path.insert(0, _Forwarder())
