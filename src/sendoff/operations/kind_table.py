"""Every kind of item, and how each thing is done to it. Tests hold it to the real tools and commands."""

from typing import Literal

from sendoff.model.base import Model

Action = Literal[
    "list", "read", "create", "edit", "rename", "duplicate", "move", "delete", "restore", "run", "link"
]


class Capability(Model):
    """With a command and no tool, it is for a person only."""

    tool: str | None = None
    command: str | None = None
    not_applicable: str | None = None


class ItemKind(Model):
    kind: str
    ref: dict[str, str] | None
    """The shape of its ref. Without one, it is named by the arguments of its own tools."""

    stored_in: str
    capabilities: dict[Action, Capability]


def _by(tool: str | None, command: str | None = None) -> Capability:
    return Capability(tool=tool, command=command and f"sendoff {command}")


def _never(reason: str, *actions: Action) -> dict[Action, Capability]:
    return dict.fromkeys(actions, Capability(not_applicable=reason))


def _ref(kind: str, *keys: str) -> dict[str, str]:
    return {"kind": kind, **dict.fromkeys(keys, "…")}


_LINK = _by("resolve_ref", "open --link")
_TO_THE_TRASH: dict[Action, Capability] = {
    "delete": _by("delete_item", "item delete"),
    "restore": _by("restore_item", "trash restore"),
}
_IN_THE_TREE: dict[Action, Capability] = {
    "rename": _by("rename_item", "item rename"),
    "duplicate": _by("duplicate_item", "item duplicate"),
    "move": _by("move_request", "item move"),
    **_TO_THE_TRASH,
    "link": _LINK,
}
_A_RECORD: dict[Action, Capability] = {
    **_never("It is a record of what happened.", "edit", "rename", "duplicate", "move"),
    "delete": _by(None, "history --clear"),
    **_never("History is cleared all at once, and for good.", "restore"),
    "link": _LINK,
}
_NO_TRASH = "It does not pass through the trash; git has its earlier versions."

KINDS = (
    ItemKind(
        kind="workspace",
        ref=_ref("workspace"),
        stored_in="workspace.json",
        capabilities={
            **_never("A server or a command has just one.", "list"),
            "read": _by("get_active_project", "doctor"),
            "create": _by(None, "init"),
            "edit": _by(None, "settings set"),
            **_never("It is an ordinary folder.", "rename", "duplicate", "move", "delete", "restore"),
            **_never("Its collections are run one at a time.", "run"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="collection",
        ref=_ref("collection", "collectionId"),
        stored_in="collections/*/_collection.yaml",
        capabilities={
            "list": _by("list_collections"),
            "read": _by("collection_docs"),
            "create": _by("create_collection", "item create"),
            "edit": _by("set_collection_variable"),
            "run": _by("run_collection", "run-collection"),
            **_IN_THE_TREE,
        },
    ),
    ItemKind(
        kind="folder",
        ref=_ref("folder", "collectionId", "folderId"),
        stored_in="collections/*/**/_folder.yaml",
        capabilities={
            "list": _by("list_requests"),
            "read": _by("collection_docs"),
            "create": _by("create_folder", "item create"),
            "edit": _by("replace_in_collection", "replace"),
            "run": _by("run_collection", "run-collection --folder"),
            **_IN_THE_TREE,
        },
    ),
    ItemKind(
        kind="request",
        ref=_ref("request", "collectionId", "requestId"),
        stored_in="collections/*/**/*.yaml",
        capabilities={
            "list": _by("list_requests", "request list"),
            "read": _by("get_request", "request show"),
            "create": _by("save_request", "request save"),
            "edit": _by("update_request", "request update"),
            "run": _by("send_request", "send"),
            **_IN_THE_TREE,
        },
    ),
    ItemKind(
        kind="example",
        ref=None,
        stored_in="collections/*/**/*.examples.yaml",
        capabilities={
            "list": _by("get_request", "example list"),
            "read": _by("get_example", "example show"),
            "create": _by("save_example", "example save"),
            "rename": _by("rename_example", "example rename"),
            "delete": _by("delete_example", "example delete"),
            **_never("It is a response as it arrived.", "edit", "run"),
            **_never("It goes with its request.", "duplicate", "move", "link"),
            **_never(_NO_TRASH, "restore"),
        },
    ),
    ItemKind(
        kind="environment",
        ref=_ref("environment", "environmentId"),
        stored_in="environments/*.yaml",
        capabilities={
            "list": _by("list_environments", "env list"),
            "read": _by("environment_matrix", "env matrix"),
            "create": _by("set_environment_variable", "env set"),
            "edit": _by("set_environment_variable", "env set"),
            "rename": _by(None, "env rename"),
            "duplicate": _by("duplicate_environment", "env duplicate"),
            "move": _by("reorder_environments", "env reorder"),
            **_TO_THE_TRASH,
            **_never("It gives values to what is run.", "run"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="variable",
        ref=None,
        stored_in="the file of its workspace, collection, environment, folder or request",
        capabilities={
            "list": _by("environment_matrix", "variable list"),
            "read": _by("variable_usages", "variable usages"),
            "create": _by("set_environment_variable", "env set"),
            "edit": _by("set_environment_variable", "env set"),
            "rename": _by("rename_variable", "variable rename"),
            "move": _by("move_variables_to_environments", "variable move"),
            "delete": _by("set_collection_variable"),
            **_never("It is a line in another item's file.", "duplicate", "restore", "run", "link"),
        },
    ),
    ItemKind(
        kind="secret",
        ref=None,
        stored_in="the system's keyring, or a SENDOFF_SECRET_ variable; files hold only its name",
        capabilities={
            "list": _by("list_environments", "secret list"),
            "create": _by(None, "secret set"),
            "edit": _by(None, "secret set"),
            "rename": _by("rename_variable", "variable rename"),
            "delete": _by(None, "secret remove"),
            **_never("Its value is never shown or copied.", "read", "duplicate", "move", "restore"),
            **_never("Requests use it as {{name}}.", "run", "link"),
        },
    ),
    ItemKind(
        kind="auth provider",
        ref=None,
        stored_in="workspace.json",
        capabilities={
            "list": _by("list_auth_providers", "auth list"),
            "read": _by("list_senders", "auth list"),
            "run": _by(None, "auth login"),
            **_never(
                "It is written by hand, under authProviders in workspace.json.",
                *("create", "edit", "rename", "duplicate", "move", "delete", "restore", "link"),
            ),
        },
    ),
    ItemKind(
        kind="dataset",
        ref=_ref("dataset", "path"),
        stored_in="datasets/**/*",
        capabilities={
            "list": _by("list_datasets", "dataset list"),
            "read": _by("read_dataset", "dataset show"),
            "create": _by("add_dataset_row"),
            "edit": _by("add_dataset_row"),
            **_never("It is an ordinary file.", "rename", "duplicate", "move", "delete", "restore"),
            "run": _by("run_collection", "run-collection --iteration-data"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="preset",
        ref=_ref("preset", "path"),
        stored_in="presets/*.yaml",
        capabilities={
            "list": _by("list_presets", "preset list"),
            "read": _by("list_presets", "preset list"),
            "create": _by("save_preset", "preset save"),
            "edit": _by("save_preset", "preset save"),
            **_never("Its name is its identity: save its choices under another.", "rename", "duplicate"),
            **_never("Presets are listed by name.", "move"),
            "delete": _by("delete_preset", "preset delete"),
            **_never(_NO_TRASH, "restore"),
            "run": _by("run_preset", "run-collection --preset"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="test",
        ref=_ref("test", "path"),
        stored_in="tests/**/*.yaml",
        capabilities={
            "list": _by("list_tests"),
            "read": _by("read_test_file", "flow show"),
            "create": _by("write_test_file", "flow save"),
            "edit": _by("flow_update_step", "flow update"),
            "run": _by("run_tests", "test"),
            **_IN_THE_TREE,
            "move": _by("move_test_file", "item move"),
        },
    ),
    ItemKind(
        kind="monitor",
        ref=_ref("monitor", "path"),
        stored_in="monitors/*.yaml",
        capabilities={
            "list": _by("list_monitors", "monitor list"),
            "read": _by("monitor_results", "monitor results"),
            "create": _by("save_monitor", "monitor save"),
            "edit": _by("save_monitor", "monitor save"),
            **_never("Its name is its identity: save its choices under another.", "rename", "duplicate"),
            **_never("Monitors are listed by name.", "move"),
            "delete": _by("delete_monitor", "monitor delete"),
            **_never(_NO_TRASH, "restore"),
            "run": _by("run_monitor", "monitor run"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="evaluation",
        ref=_ref("evaluation", "path"),
        stored_in="evaluations/*.yaml",
        capabilities={
            "list": _by("list_evaluations", "eval list"),
            "read": _by("get_evaluation", "eval show"),
            "create": _by("save_evaluation", "eval save"),
            "edit": _by("save_evaluation", "eval save"),
            **_IN_THE_TREE,
            **_never("Evaluations are listed by name.", "move"),
            "run": _by("run_evaluation", "eval run"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="capture",
        ref=_ref("capture", "path"),
        stored_in=".sendoff/*.sqlite",
        capabilities={
            "list": _by("debugger_exchanges", "capture list"),
            "read": _by("debugger_exchange", "capture show"),
            "create": _by("debugger_capture", "capture"),
            **_A_RECORD,
            "delete": _by("debugger_session", "capture clear"),
            **_never("Captured traffic is cleared all at once, and for good.", "restore"),
            **_never("Save it as a request or a flow first.", "run"),
        },
    ),
    ItemKind(
        kind="api",
        ref=_ref("api", "path"),
        stored_in="specs/**/*",
        capabilities={
            "list": _by("list_providers", "api list"),
            "read": _by("openapi_outline", "api outline"),
            "create": _by("import_definition", "import"),
            "edit": _by("update_definition", "import --update"),
            **_never("It is an ordinary file.", "rename", "duplicate", "move", "delete", "restore"),
            "run": _by("send_request", "send --endpoint"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="endpoint",
        ref=None,
        stored_in="the document of its API",
        capabilities={
            "list": _by("list_endpoints", "api endpoints"),
            "read": _by("describe_endpoint", "api outline --endpoint"),
            "run": _by("send_request", "send --endpoint"),
            **_never(
                "It is a part of its API, whose ref takes its method and path as `endpoint`.",
                *("create", "edit", "rename", "duplicate", "move", "delete", "restore", "link"),
            ),
        },
    ),
    ItemKind(
        kind="mcp",
        ref=_ref("mcp", "path"),
        stored_in="mcp.json",
        capabilities={
            "list": _by("list_mcp_servers", "mcp list"),
            "read": _by("mcp_server_tools", "mcp tools"),
            "create": _by(None, "mcp add"),
            "edit": _by(None, "mcp add --replace"),
            **_never("It is an entry in mcp.json, and calls go by its name.", "rename", "duplicate", "move"),
            "delete": _by(None, "mcp remove"),
            **_never(_NO_TRASH, "restore"),
            "run": _by("mcp_call_tool", "mcp call"),
            "link": _LINK,
        },
    ),
    ItemKind(
        kind="mcp mock",
        ref=None,
        stored_in="mocks/*.mcp-mock.yaml",
        capabilities={
            "list": _by("mock_tools", "mcp mock list"),
            "read": _by("mock_tools", "mcp mock show"),
            "create": _by("record_mcp_mock", "mcp mock record"),
            "edit": _by("save_mcp_mock"),
            **_never("It is an ordinary file.", "rename", "duplicate", "move", "delete", "restore", "link"),
            "run": _by(None, "mcp mock serve"),
        },
    ),
    ItemKind(
        kind="scenario",
        ref=None,
        stored_in="scenarios/*.yaml",
        capabilities={
            "list": _by("scenario_list", "sandbox scenario list"),
            "read": _by("scenario_list", "sandbox scenario list"),
            "create": _by("reproduce", "drift reproduce"),
            **_never(
                "It is an ordinary file.", "edit", "rename", "duplicate", "move", "delete", "restore", "link"
            ),
            "run": _by("scenario_check", "sandbox scenario check"),
        },
    ),
    ItemKind(
        kind="run",
        ref=_ref("run", "runId"),
        stored_in=".sendoff/state.sqlite",
        capabilities={
            "list": _by("list_runs", "runs"),
            "read": _by("get_run", "report"),
            "create": _by("run_collection", "run-collection"),
            "run": _by("run_collection", "run-collection --rerun-failed"),
            **_A_RECORD,
        },
    ),
    ItemKind(
        kind="load test",
        ref=None,
        stored_in=".sendoff/state.sqlite, as a run, whose ref it has; its choices may be a preset",
        capabilities={
            "list": _by("load_history", "load history"),
            "read": _by("get_run", "load show"),
            "create": _by("load_test", "load run"),
            "run": _by("load_test", "load run --preset"),
            **_A_RECORD,
        },
    ),
    ItemKind(
        kind="history",
        ref=_ref("history", "historyId"),
        stored_in=".sendoff/state.sqlite",
        capabilities={
            "list": _by("history_list", "history"),
            "read": _by("read_response", "history --show"),
            "create": _by("send_request", "send"),
            **_never("Its secrets are masked, so it cannot be sent as it is.", "run"),
            **_A_RECORD,
        },
    ),
)
