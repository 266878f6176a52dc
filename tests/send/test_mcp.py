import pytest

from handrail.send.mcp import judge_tool
from handrail.send.policy import Policy

POLICY = Policy("", allow_tools=("mcp__outbound__send_email",))
SENDS = [
    ("outlook__sendDraft", {}),
    ("ms365__reply-all-mail-message", {}),
    ("ms365__forward-mail-message", {}),
    ("Gmail__SendEmail", {}),
    ("claude_ai_Gmail__send_message", {}),
    ("zapier__gmail_send_email", {"draft": False}),
    ("zapier__gmail_send_email", {"draft": "true"}),
    ("SendGrid__send", {}),
    ("mailgun__send_message", {}),
    ("resend__send-batch", {}),
    ("smtp__send", {}),
    ("tools__sendmail", {}),
    ("apple__mail", {"operation": "send"}),
    ("workspace__manage_email", {"action": "replyAll"}),
    ("mail__send_and_get_status", {}),
    ("outbound__send_emails", {}),
]
HARMLESS = [
    ("slack__send_message", {"text": "send an email"}),
    ("slack__reply_to_thread", {}),
    ("graph__send_chat_message", {}),
    ("aws__send_command", {}),
    ("azure__servicebus_send", {}),
    ("webhooks__resend_event", {}),
    ("gmail__list_send_as", {}),
    ("ses__get_send_quota", {}),
    ("sendgrid__list_templates", {}),
    ("SendGrid__create_template", {}),
    ("resend__list_emails", {}),
    ("gmail__create_draft", {}),
    ("outlook__create_reply_draft", {}),
    ("gmail__get_reply_thread", {}),
    ("gmail__send_email", {"draft": True}),
    ("apple__mail", {"operation": "unread", "subject": "send"}),
    ("apple__messages", {"operation": "send"}),
    ("outbound__send_email", {}),
    ("", {"action": ["send"]}),
]


@pytest.mark.parametrize(("name", "fields"), SENDS)
def test_a_tool_that_sends_mail_is_refused(name, fields):
    assert judge_tool(f"mcp__{name}", fields, POLICY).rule == "mail-tool"


@pytest.mark.parametrize(("name", "fields"), HARMLESS)
def test_any_other_tool_passes(name, fields):
    assert judge_tool(f"mcp__{name}", fields, POLICY) is None
