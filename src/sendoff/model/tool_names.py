"""The names that a tool which comes from a workspace's file may have."""

import re

LONGEST_NAME = 40
LONGEST_DESCRIPTION = 1000
TOOL_NAME = re.compile(rf"[A-Za-z][A-Za-z0-9_-]{{0,{LONGEST_NAME - 1}}}")

_RESERVED = """
    access_matrix ai_analyze_flaky ai_apply_proposal ai_attempt_fix ai_list_tasks ai_proposals
    ai_run_task ai_triage_run ai_undo_proposal ai_usage api_coverage api_fuzz arm_fault clear_faults
    clear_mode conformance debugger_capture debugger_exchange debugger_exchanges debugger_rules
    debugger_save_to_collection debugger_session debugger_stats describe_endpoint drift_events
    emit_webhook eval_compare eval_matrix export_arazzo export_traces flow_from_exchanges flow_generate
    generate_dataset generate_flows generate_tests get_requests get_spec_changes graphql_operation
    graphql_subscribe grpc_call import_arazzo list_endpoints list_evaluations list_mcp_servers
    list_providers llm_usage load_history load_test mcp_auto_test mcp_call_tool mcp_server_tools
    mcp_tool_usage mock_tools mode_verify openapi_diff openapi_lint openapi_outline plan_prerequisites
    realtime_exchange replay_ci reproduce review_result run_evaluation run_reviews scenario_check
    scenario_list score_trend set_mode
"""
RESERVED = frozenset(_RESERVED.split())
"""Kept free for built-in tools, so that an upgrade never takes a name away from a workspace."""


def folded(name: str) -> str:
    """Names that differ only in case or in their separators would be taken for each other."""
    return re.sub(r"[-_]", "", name).lower()
