"""The common jobs that a user can hand to an agent as a prompt. A tool's name is written in backticks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    description: str
    goal: str
    steps: tuple[str, ...]
    """A read-only server leaves out any that names a tool which sends or writes."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    suits_read_only: bool = False


ARGUMENTS = {
    "collection": "A collection's name.",
    "request": "A saved request's name.",
    "environment": "Where to send. By default the active environment.",
    "source": "A cURL, fetch, PowerShell or HTTPie command, or the link or path of a file to import.",
}

_ASK_BEFORE_CHANGING = "Ask me before you send anything that changes data."
_CHOOSE_CHECKS = (
    "Read `sendoff_guide` for the types of check. Check what the API promises: the status, the shape of the "
    "body, and values that follow from the request. Leave out ids, times and whatever differs between sends."
)

JOBS = (
    Job(
        "investigate_failures",
        "Investigate failures",
        "Finds what is failing, why, and what would fix it.",
        "Find out what is failing in my Sendoff workspace, and why. Change nothing.",
        (
            "Call `what_needs_attention`. If it finds nothing, `workspace_activity` shows whether all is "
            "well or nothing was sent; tell me which, and stop.",
            "Call `recent_failures`, and group those that look alike. For a failed run, call `get_run` "
            "with only_failures. Begin with its first failure, since later ones often follow from it.",
            "For one failure of each group, call `read_response` with its historyId, for what was sent, "
            "what came back and which checks failed. `get_request` shows the request as it is saved.",
            "Call `request_history` to see whether it ever passed. If it did, `compare_responses` on that "
            "response and the failing one shows what changed, and `read_response` on the one that passed "
            "shows whether the request did.",
            "For a step of a test file, `read_test_file` shows it, and `test_history` and `flaky_tests` say "
            "whether it fails always or only now and then.",
            "If a variable had no value, `variable_flow` says which request should have set it.",
            f"To see whether a failure still happens, repeat it with `send_request`. {_ASK_BEFORE_CHANGING}",
            "For each cause, tell me the evidence, which requests it explains, whether the fault is in the "
            "API, the request, a check or the environment, and the fix. Say where you are guessing.",
        ),
        optional=("collection",),
        suits_read_only=True,
    ),
    Job(
        "write_tests",
        "Write tests",
        "Sends a collection's requests, adds checks to them, and runs it.",
        "Add checks to the requests of my collection, so that a run fails when the API breaks.",
        (
            "Call `list_requests`, and `collection_docs` for what the API should do. `collection_health` "
            "says which requests have no checks yet, and so need them most.",
            "Read each with `get_request` and send it with `send_request`, in the listed order, since one "
            f"may extract what the next needs. {_ASK_BEFORE_CHANGING}",
            _CHOOSE_CHECKS,
            "Add them with `set_request_checks`, and keep those that are there. If a response looks wrong, "
            "tell me instead of writing a check that expects it.",
            "Call `run_collection`, and `get_run` while its state is running. Correct any check of yours "
            "that fails, but never weaken one to hide a fault of the API.",
            "For a scenario that one run of the collection does not cover, write a flow with "
            "`write_test_file`, and run it with `run_tests`.",
            "Tell me what you added, the verdict, and which requests are still unchecked.",
        ),
        required=("collection",),
        optional=("environment",),
    ),
    Job(
        "debug_request",
        "Debug a request",
        "Sends a saved request, explains the response, and says what to change if it fails.",
        "Find out whether my saved request works, and if not, why.",
        (
            "Read it with `get_request`.",
            f"Send it with `send_request`. {_ASK_BEFORE_CHANGING} Compare the request in the result with "
            "what was meant, then look at the status, the body and the checks.",
            "If a variable has no value, or the API refuses the credentials, call `variable_flow` to see "
            "which request sets it, and send that first. `environment_matrix` shows where a variable is "
            "missing.",
            "If `request_history` has a response that passed, give it and the new one to "
            "`compare_responses`.",
            "Explain the response. If it failed, name the cause and the smallest change that would fix it.",
            "Once I agree, make that change with `update_request` or `set_request_checks`, and send it "
            "again.",
        ),
        required=("request",),
        optional=("collection", "environment"),
    ),
    Job(
        "api_health_report",
        "Report on the API's health",
        "Reports from history on availability, slow requests, repeating failures and certificates.",
        "Write a short report in Markdown on the health of my API, from history alone. Send nothing.",
        (
            "Call `what_needs_attention`, and `workspace_activity` for the sends and failures of each day.",
            "Call `collection_health` for my collection, or else for each that `list_collections` gives.",
            "For the slowest requests, call `response_time_stats`. `collection_timing` says where the time "
            "goes.",
            "Call `recent_failures` for those that repeat, and `list_certificates` for any that expire soon.",
            "Call `flaky_tests` for the tests that pass and fail by turns.",
            "Begin with the verdict in a sentence. Then give availability, slow requests, repeating "
            "failures, certificates, and what to do first. Say how many sends each figure rests on. A "
            "request that was never sent is unknown, not healthy.",
        ),
        optional=("collection",),
        suits_read_only=True,
    ),
    Job(
        "import_and_test",
        "Import and test",
        "Saves a pasted command or imports a file, sends it, and adds checks.",
        "Bring what I give below into my Sendoff workspace, and test it.",
        (
            "If it is a snippet, save it with `save_request`, under a name that says what it does. With no "
            "collection given, choose one from `list_collections`, or pass create. If it is a url or a "
            "path, pass that to `import_definition`, and see what came with `list_requests`.",
            "Credentials have become {{variables}}, which placeholders lists. Ask me to save each one with "
            '"sendoff secret set NAME", and wait until I have. Never ask me for its value.',
            f"Send each request with `send_request`. {_ASK_BEFORE_CHANGING}",
            _CHOOSE_CHECKS,
            "Add them with `set_request_checks`, and send again to see the verdict CLEAN.",
            "Tell me what you saved and where, what it checks, and any notes on what did not carry over.",
        ),
        required=("source",),
        optional=("collection", "environment"),
    ),
)
