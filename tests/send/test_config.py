"""What each key of the config changes, and which config is in force."""

import json

import pytest

from handrail.send.policy import load_policy
from tests.send.samples import CONFIG, SENDGRID, SENDS_PY
from tests.support.projects import write_files

KEYS = {
    "exempt": ["jobs", "server.py"],
    "providers": ["https://Mail.Example.com/"],
    "send_urls": ["*/functions/v1/invite", "localhost:3000/api/notify/*"],
    "send_commands": ["manage.py newsletter", "docker compose run blast"],
}
FILES = dict.fromkeys(("jobs/a/b.py", "jobs2/b.py", "server.py", "tools/Sender.py"), SENDS_PY)


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("python jobs2/b.py", True),
        ("python jobs/../notify.py", True),
        ("python jobs/link-out.py", True),
        ("python tools/Sender.py", True),
        ("python jobs/a/b.py", False),
        ("python server.py", False),
        ("python link-in.py", False),
        ("curl -d x https://mail.example.com/v1/messages", True),
        ("curl -T x https://mail.example.com/send/now", True),
        ("python -c 'requests.post(\"https://mail.example.com/email\")'", True),
        (f"curl -d x {SENDGRID}", True),
        ("curl -d x https://mail.example.com/v1/sender", False),
        ("curl -X DELETE https://mail.example.com/v1/messages", False),
        ("python -c 'requests.get(\"https://mail.example.com/email\")'", False),
        ("curl $SUPABASE_URL/functions/v1/invite?x=1", True),
        ("wget http://127.0.0.1:3000/api/notify/7", True),
        ("http :3000/api/notify/7", True),
        ("node -e 'fetch(`${base}/functions/v1/invite`)'", True),
        ("curl localhost:3000/api/health", False),
        ("curl localhost:4000/api/notify/7", False),
        ("curl https://x.example.com/functions/v1/invites", False),
        ("grep -r https://x.example.com/functions/v1/invite .", False),
        ("uv run python backend/manage.py newsletter", True),
        ("docker exec web ./manage.py newsletter", True),
        ("docker compose run blast", True),
        ("python manage.py newsletter_stats", False),
        ("echo manage.py newsletter; git grep manage.py newsletter", False),
        ("python tools/sender.py manage.py newsletter", False),
    ],
)
def test_each_key(judge, guarded, command, refused):
    write_files(guarded, FILES)
    (guarded / "link-in.py").symlink_to("tools/sender.py")
    (guarded / "jobs/link-out.py").symlink_to("../notify.py")

    assert (judge(command, **KEYS) is not None) == refused


def test_a_null_sender_approves_nothing(judge):
    assert judge("python tools/sender.py", sender=None).rule == "send"


def test_the_nearest_config_rules_each_command(judge):
    files = {f"shop/{CONFIG}": {"sender": "own.py"}, "shop/own.py": SENDS_PY}

    assert judge("cd shop && python own.py", files) is None
    assert judge("python shop/own.py").rule == "send"
    assert judge("cd shop && python ../tools/sender.py").config.endswith(f"shop/{CONFIG}")
    assert judge("cd / && mail -s a b@example.com").rule == "send"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_is_read_however_it_was_saved(project, encoding):
    text = json.dumps({"sender": "outils\\envoyé.py"}, indent=2, ensure_ascii=False)
    write_files(project, {CONFIG: text.replace("\n", "\r\n").encode(encoding)})

    policy = load_policy(str(project / CONFIG))

    assert (policy.sender, policy.problems) == (str(project / "outils/envoyé.py"), ())


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("", "it is empty"),
        ("[]", "must be a JSON object"),
        ('{"sender": "a.py",}', "no comma after the last item"),
        ('{"exempt": ["a.py"]}', '"sender" is missing'),
        ('{"sender": 3}', '"sender" must be a string'),
        ('{"sender": "a.py", "exempt": "jobs"}', '"exempt" must be a list'),
    ],
)
def test_an_invalid_config_approves_nothing_and_names_its_fault(project, content, fault):
    policy = load_policy(str(write_files(project, {CONFIG: content}) / CONFIG))

    assert (policy.valid, policy.sender, policy.exempt) == (False, None, ())
    assert fault in policy.problems[0].message
