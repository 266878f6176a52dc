import pytest

from handrail.shell.lexer import lex
from handrail.shell.options import split_options
from handrail.shell.wrappers import MAX_REPARSES, MAX_WRAPPERS, invocations


def only(text):
    [invocation] = invocations(text)
    return invocation


LOCAL = [
    "env -i -u HOME A=1 B=2",
    "/usr/bin/env -",
    "sudo -Eu app A=1",
    "sudo --user=app --",
    "doas -u app",
    "timeout --preserve-status -s KILL -k5 30",
    "/usr/bin/time -f %e",
    "nice -n 5 ionice -c2",
    "nice -10 nohup setsid",
    "exec -a name",
    "command -p",
    "stdbuf -oL",
    "flock -n /tmp/lock",
    "xargs -0 -n1 -I {} -P4",
    "watch -n 5",
    "eval",
    "dotenv -e .env --",
    "dotenv -c --",
    "dotenv -f .env run",
    "doppler run -c dev --",
    "op run --env-file=.env --",
    "aws-vault exec prod --",
    "cross-env A=1",
    "uv --quiet run --with requests -p 3.12",
    "uvx --from package",
    "poetry run",
    "pipenv run",
    "conda run -n base",
    "mise exec node@22 --",
    "npx -y -p package",
    "npm exec --",
    "bunx --bun",
    "pnpm --filter web exec",
    "pnpm dlx",
    "yarn dlx",
    "bundle exec",
    "screen -dmS name",
    "tmux new-session -d -s name",
]
REMOTE = [
    "ssh -p 22 -o BatchMode=yes me@host",
    "ssh host -t sudo",
    "docker exec -it -u root -e A=1 web",
    "docker --context prod container exec web",
    "docker run --rm -v a:b -p 80:80 --name web image",
    "docker compose -f a.yml exec -T web",
    "docker-compose run --rm web",
    "podman run image",
    "kubectl -n shop exec -it pod -c app --",
    "heroku run -a app",
]


@pytest.mark.parametrize("wrapper", LOCAL + REMOTE)
def test_sees_the_command_and_leaves_it_its_options(wrapper):
    found = only(f"{wrapper} tool -v --help a")
    assert found.command.argv == ["tool", "-v", "--help", "a"]
    assert found.remote == (wrapper in REMOTE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bash -c 'a 1; b'", ["a 1", "b"]),
        ("/bin/zsh -lc 'a'", ["a"]),
        ("bash -euo pipefail +x -c a name", ["a"]),
        ("bash --norc -c -- a", ["a"]),
        ("sh -c \"sh -c 'sudo a'\"", ["a"]),
        ('sh -c "a $(b)"', ["b", "a ${_}"]),
        ("eval 'a |' b", ["a", "b"]),
        ("env -S 'a 1' 2", ["a 1 2"]),
        ("su - app -c 'a 1'", ["a 1"]),
        ("flock lock -c 'a 1'", ["a 1"]),
        ("npx -c 'a && b'", ["a", "b"]),
        ("trap 'a' EXIT", ["a"]),
        ("ssh host 'a && b' 1", ["a", "b 1"]),
        ("nix-shell -p curl --run 'a 1'", ["a 1"]),
        ("concurrently -n x,y 'a 1' npm:b", ["a 1", "npm run b"]),
        ("npx @scope/a@1.2 x@y", ["@scope/a x@y"]),
        ("uv run -m a 1", ["python -m a 1"]),
        ("uv run a.py; uv run --script b; uv run -", ["python a.py", "python b", "python -"]),
        ("pdm run a.py; pipx run b.py", ["python a.py", "python b.py"]),
        ("uv run ruff a.py; poetry run ./b.py", ["ruff a.py", "./b.py"]),
        ("docker run --entrypoint a image 1", ["a 1"]),
        ("env $(b) a; cmd.exe /c 'a 1'", ["b", "a", "a 1"]),
        ("tmux send-keys -t x 'a 1' Enter", ["a 1 Enter"]),
        ("ssh mail; su mail", ["sh", "sh"]),
        ("ssh host <<EOF\na\nEOF", ["sh"]),
        ("echo a | at now + 1 minute", ["echo a", "sh"]),
    ],
)
def test_finds_commands_given_as_text_or_in_options(text, expected):
    assert [" ".join(each.command.argv) for each in invocations(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "env",
        "env A=1",
        "command -v mail",
        "sudo -l mail",
        "sudo --help mail",
        "timeout 5",
        "ssh -N -L 1:a:2 host",
        "bash script.sh -c a",
        "bash -nc a",
        "trap - EXIT",
        "docker run mail",
        "docker logs web mail",
        "docker compose up mail",
        "kubectl get pod mail",
        "uv add mail",
        "npm run mail",
        "pnpm add mail",
        "bundle install mail",
        "tmux attach -t mail",
        "screen -r mail",
        "parallel --dry-run mail ::: a",
        "echo sudo mail",
    ],
)
def test_leaves_alone_what_runs_nothing_else(text):
    found = only(text)
    assert (found.command.argv, found.wrappers) == (text.split(), ())


def test_keeps_the_chain_the_directories_the_environment_and_the_input():
    found = only("A=1 sudo env -C a B=2 uv --directory b run xargs tool < list")
    assert found.wrappers == ("sudo", "env", "uv run", "xargs")
    assert [word.value for word in found.directories] == ["a", "b"]
    assert [each.name for each in found.command.assignments] == ["A", "B"]
    assert (found.open_ended, found.command.stdin.target.value) == (True, "list")


def test_unwrapping_stops_at_a_limit():
    assert len(only("nice " * 100 + "a").wrappers) == MAX_WRAPPERS
    assert only("eval " * (MAX_REPARSES + 2) + "a").script.value == "eval a"


@pytest.mark.parametrize(
    ("text", "options", "operands"),
    [
        ("-sd x a", [("-s", None), ("-d", "x")], ["a"]),
        ("a -dx --data y --data=z", [("-d", "x"), ("--data", "y"), ("--data", "z")], ["a"]),
        ("-d -s -", [("-d", "-s")], ["-"]),
        ("--quiet -- -d", [("--quiet", None)], ["-d"]),
        ("-d", [("-d", None)], []),
    ],
)
def test_options_are_split_as_getopt_does(text, options, operands):
    found, rest = split_options(lex(f"tool {text}").commands[0].words[1:], ("-d", "--data"))
    assert [(name, value and value.value) for name, value in found] == options
    assert [word.value for word in rest] == operands
