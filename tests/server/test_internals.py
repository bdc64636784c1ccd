"""Everything undocumented that we need of Streamlit is listed in docs/streamlit.md, and is still where it was."""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
import streamlit

from tests.support import ROOT

LISTED = (ROOT / "docs" / "streamlit.md").read_text(encoding="utf-8")
OURS = [path for path in (ROOT / "lib").rglob("*") if path.suffix in (".css", ".js", ".py")]
MARKS = sorted(
    {
        mark
        for path in OURS
        for found in re.findall(r'data-testid="?(\w+)|(data-test-[a-z-]+|st-key-)', path.read_text(encoding="utf-8"))
        for mark in found
        if mark
    }
)
REACHING = {"internals.py", "savings.py", "sending.py", "replay.py", "probe.py", "launch.py"}
# By module: the class, if any, and what we use of it.
PYTHON = {
    "runtime.runtime": "Runtime instance exists is_active_session get_app_session close_session media_file_mgr"
    " _session_mgr _send_message disconnect_session",
    "runtime.app_session": "AppSession shutdown session_state _fragment_storage"
    " _call_soon_on_event_loop _enqueue_forward_msg _on_scriptrunner_event _message_enqueued_callback"
    " _handle_scriptrunner_event_on_event_loop _create_scriptrunner request_rerun flush_browser_queue _browser_queue"
    " on_flushed_messages_sent",
    "delta_generator": "DeltaGenerator _active_dg _cursor _form_data _creating_fragment_id",
    "cursor": "Cursor delta_path lock_element open_block _transient_elements",
    "runtime.scriptrunner_utils.script_run_context": "ScriptRunContext session_id context_info"
    " pages_manager uploaded_file_mgr shared is_history_navigation enqueue _enqueue cached_message_hashes",
    "runtime.scriptrunner_utils.shared_run_state": "SharedRunState widget_ids_this_run widget_user_keys_this_run",
    "runtime.state.safe_session_state": "SafeSessionState _state _lock _yield_callback on_script_will_rerun"
    " filtered_state",
    "runtime.state.session_state": "SessionState _new_widget_state _old_state _key_id_mapper",
    "runtime.pages_manager": "PagesManager main_script_hash uses_pages_directory",
    "runtime.memory_uploaded_file_manager": "MemoryUploadedFileManager remove_session_files",
    "runtime.media_file_manager": "MediaFileManager read_file _file_metadata _delete_file _lock _get_inactive_file_ids",
    "runtime.secrets": "Secrets _secrets _maybe_set_environment_variable _maybe_delete_environment_variable",
    "errors": "StreamlitSecretNotFoundError error_id",
}


@pytest.fixture(scope="module")
def frontend():
    files = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    return "".join(path.read_text(encoding="utf-8") for path in files)


def test_every_mark_that_our_styles_and_scripts_select_is_listed_and_still_drawn(frontend):
    assert len(MARKS) > 20
    assert [mark for mark in MARKS if f"`{mark}`" not in LISTED] == []
    assert [
        mark
        for mark in (*MARKS, "pushState", "data-stale", "SET_QUERY_PARAM")
        if not re.search(rf"\b{mark}(?![a-zA-Z])", frontend)
    ] == []


@pytest.mark.parametrize("module", PYTHON)
def test_every_name_that_we_use_is_listed_and_still_there(module):
    owner, *members = PYTHON[module].split()
    classes = getattr(import_module(f"streamlit.{module}"), owner).__mro__
    source = "".join(inspect.getsource(each) for each in classes if each.__module__.startswith("streamlit"))
    assert [name for name in members if not re.search(rf"(def |self\.|\n    ){name}\b", source)] == []
    assert [name for name in members if not re.search(rf"[`.]{name}`", LISTED)] == []


def test_no_other_file_reaches_into_streamlit():
    def reaches(path):
        modules = (getattr(node, "module", "") or "" for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        return any(re.match(r"streamlit\.(runtime|proto|web)", module) for module in modules)

    sources = [*(path for path in OURS if path.suffix == ".py"), *(ROOT / "pages").glob("*.py")]
    assert {path.name for path in sources if reaches(path)} == REACHING


def test_every_test_that_the_list_names_exists():
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    named = re.findall(r"`(test_\w+)`", LISTED)
    assert (len(named) > 5, [name for name in named if f"def {name}(" not in tests]) == (True, [])
