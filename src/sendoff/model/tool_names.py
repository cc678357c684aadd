"""The names that a tool which comes from a workspace's file may have."""

import re
from functools import cache

LONGEST_NAME = 40
LONGEST_DESCRIPTION = 1000
TOOL_NAME = re.compile(rf"[A-Za-z][A-Za-z0-9_-]{{0,{LONGEST_NAME - 1}}}")

_BUILT_IN = """
    access_matrix add_dataset_row agents_init ai_analyze_flaky ai_apply_proposal ai_attempt_fix
    ai_list_tasks ai_proposals ai_run_task ai_triage_run ai_undo_proposal ai_usage api_coverage api_fuzz
    arm_fault ask_model bind_provider call_tool cancel_run check_certificate ci_config clear_faults
    clear_mode collection_docs collection_health collection_openapi collection_tidy collection_timing
    compare_environments compare_request_across_environments compare_responses compare_runs conformance
    create_collection create_folder debugger_capture debugger_exchange debugger_exchanges debugger_rules
    debugger_save_to_collection debugger_session debugger_stats decode_jwt delete_example delete_item
    delete_monitor delete_preset delete_request describe_endpoint drift_events duplicate_environment
    duplicate_item emit_webhook environment_matrix eval_compare eval_matrix export_arazzo export_collection
    export_har export_report export_traces flaky_tests flow_add_step flow_annotate flow_connect
    flow_data_run flow_deploy_status flow_disconnect flow_env_matrix flow_expose flow_from_exchanges
    flow_generate flow_graph flow_remove_step flow_runs flow_scale_result flow_set_output flow_timeline
    flow_update_step flow_webhook_set generate_dataset generate_flows generate_tests get_access_report
    get_active_project get_evaluation get_example get_fuzz_report get_mcp_test_report get_request
    get_requests get_run get_spec_changes get_trace git_conflicts git_diff git_log git_propose_commit
    git_resolve git_status git_sync graphql_operation graphql_send graphql_subscribe grpc_call history_list
    import_arazzo import_definition import_mcp_tools item_info lint_tests list_api_tools list_auth_providers
    list_certificates list_collections list_datasets list_endpoints list_environments list_evaluations
    list_flows list_kinds list_mcp_servers list_models list_monitors list_presets list_providers
    list_requests list_runs list_senders list_tests list_trash llm_usage load_history load_test
    mcp_auto_test mcp_call_tool mcp_server_tools mcp_tool_usage mock_tools mode_verify monitor_requests
    monitor_results monitor_uptime move_request move_test_file move_variables_to_environments openapi_diff
    openapi_lint openapi_outline parse_request_snippet plan_prerequisites read_dataset read_response
    read_spec read_test_file realtime_exchange recent_failures record_mcp_mock rename_example rename_item
    rename_variable reorder_environments replace_in_collection replay_ci reproduce request_history
    request_snippet resolve_ref response_time_stats restore_item review_result run_breakdown run_collection
    run_evaluation run_monitor run_preset run_reviews run_tests save_call save_evaluation save_example
    save_fuzz_finding save_mcp_finding save_mcp_mock save_monitor save_preset save_request save_test
    scenario_check scenario_list score_trend search_tools search_workspace security_review send_request
    sendoff_guide set_access_rule set_collection_variable set_environment set_environment_variable set_mode
    set_request_checks test_history try_monitor_alert undo_import unused_variables update_definition
    update_request variable_flow variable_usages what_needs_attention workspace_activity write_test_file
"""
BUILT_IN = frozenset(_BUILT_IN.split())
"""Every tool of the registry, for the layers that cannot import it. A test keeps the two the same."""


def folded(name: str) -> str:
    """Names that differ only in case or in their separators would be taken for each other."""
    return re.sub(r"[-_]", "", name).lower()


@cache
def _folded_built_in() -> frozenset[str]:
    return frozenset(map(folded, BUILT_IN))


def is_built_in(name: str) -> bool:
    return folded(name) in _folded_built_in()
