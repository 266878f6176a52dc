"""HTTP clients: which method goes to which URL."""

from __future__ import annotations

from handrail.send.commands import edits, streams
from handrail.send.urls import UNKNOWN, is_catcher, parse_url, provider_at, send_request
from handrail.shell.model import LITERAL, Part, Word, literal
from handrail.shell.options import option_values, split_options
from handrail.system.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.send.scene import Scene
    from handrail.shell.model import Command
    from handrail.shell.options import Option

_CURL_BODY = """
    -d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form
    --form-string -T --upload-file
""".split()
_CURL_VALUED = frozenset(
    _CURL_BODY
    + """
    -A --user-agent -b --cookie -c --cookie-jar -C -D --dump-header -e --referer -E --cert -H
    --header -K --config -m --max-time -o --output -r --range -u --user -U -w --write-out -x
    --proxy -X --request -y -Y -z --url --url-query --mail-from --mail-rcpt --mail-auth --resolve
    --connect-to --connect-timeout --retry --retry-delay --cacert --key --oauth2-bearer
    --aws-sigv4 --service --region --profile
    """.split()
)
_WGET_BODY = ("--post-data", "--post-file", "--body-data", "--body-file")
_WGET_VALUED = (
    *_WGET_BODY,
    *"--method --header -O --output-document -o -P -U --user-agent --referer -T -t -e".split(),
)
_HTTPIE_VALUED = """
    -a --auth -A --auth-type -o --output -p --print --pretty -s --style --session --timeout
    --verify --proxy --cert --raw --bearer
""".split()
_AZ_VALUED = "-m --method -u --url --uri -b --body --headers --resource -o --output --query".split()
_NO_REQUEST = frozenset(("--help", "--version", "--manual", "--offline", "--spider"))
_METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


class Request(Record):
    method: str
    urls: list[Word]
    body_files: list[str] = []
    saves_to: list[Word] = []
    has_recipient: bool = False


def judge(command: Command, scene: Scene) -> None:
    program, words = command.program, command.words[1:]
    if program == "az" and "rest" not in command.argv[1:3]:
        from handrail.send.commands import mail

        mail.judge(command, scene)
    elif _NO_REQUEST.isdisjoint(command.argv):
        for request in _requests(program, words, scene):
            edits.check(edits.paths_of(request.saves_to, scene), scene, program)
            check_request(request, command, scene)


def check_request(request: Request, command: Command, scene: Scene) -> None:
    for word in request.urls:
        address = "".join(_url_part(part, scene) for part in word.parts)
        url = parse_url(address)
        if url.scheme in ("smtp", "smtps") or request.has_recipient:
            sends = request.has_recipient and not is_catcher(address)
            mailer = "SMTP" if sends else None
        else:
            text = _text(request, command, scene) if provider_at(url.host) else ""
            mailer = send_request(url, scene.policy, method=request.method, text=text)
        if mailer is not None:
            raise scene.refusal(mailer, command.program)


def _url_part(part: Part, scene: Scene) -> str:
    if part.kind == LITERAL:
        return part.text
    printed = scene.data(streams.outputs_of(part.commands, scene)).split()
    return printed[0] if len(printed) == 1 else UNKNOWN


def _text(request: Request, command: Command, scene: Scene) -> str:
    """Return the headers and the body, which may hold the vendor's test switch."""
    contents = [streams.value_of(word, scene) for word in command.words]
    contents += [scene.stdin, *map(scene.content, request.body_files)]
    return "\n".join(map(scene.data, contents))


def _requests(program: str, words: Sequence[Word], scene: Scene) -> Iterator[Request]:
    if program == "wget":
        yield _wget(words)
    elif program == "az":
        options, _ = split_options(words, _AZ_VALUED)
        method = _method(option_values(options, ("-m", "--method")), "GET")
        bodies = _after_at(option_values(options, ("-b", "--body")))
        yield Request(method, option_values(options, ("-u", "--url", "--uri")), bodies)
    elif program in ("curl", "awscurl"):
        ends = [n for n, word in enumerate(words) if word.value in ("--next", "-:")]
        for start, end in zip([-1, *ends], [*ends, len(words)]):
            yield _curl(words[start + 1 : end], scene)
    else:
        yield _httpie(words, scene)


def _curl(words: Sequence[Word], scene: Scene) -> Request:
    options, operands = split_options(words, _CURL_VALUED)
    for config in option_values(options, ("-K", "--config")):
        options += _curl_config(scene.data(streams.file_named(config, scene)))
    flags = {name for name, _ in options}
    bodies = option_values(options, _CURL_BODY)
    implied = "POST" if bodies and flags.isdisjoint(("-G", "--get", "-I", "--head")) else "GET"
    return Request(
        _method(option_values(options, ("-X", "--request")), implied),
        [*operands, *option_values(options, ("--url",))],
        [
            *_after_at(bodies),
            *(file.value for file in option_values(options, ("-T", "--upload-file"))),
        ],
        option_values(options, ("-o", "--output")),
        "--mail-rcpt" in flags,
    )


def _curl_config(text: str) -> Iterator[Option]:
    for line in text.splitlines():
        name, _, value = line.strip().replace("=", " ", 1).partition(" ")
        yield name if name.startswith("-") else f"--{name}", literal(value.strip(' ="'))


def _wget(words: Sequence[Word]) -> Request:
    options, operands = split_options(words, _WGET_VALUED)
    implied = "POST" if option_values(options, _WGET_BODY) else "GET"
    return Request(
        _method(option_values(options, ("--method",)), implied),
        operands,
        [file.value for file in option_values(options, ("--post-file", "--body-file"))],
        option_values(options, ("-O", "--output-document")),
    )


def _httpie(words: Sequence[Word], scene: Scene) -> Request:
    options, operands = split_options(words, _HTTPIE_VALUED)
    flags = {name for name, _ in options}
    stated = operands[:1] if operands and operands[0].value.upper() in _METHODS else []
    urls, items = operands[len(stated) :][:1], operands[len(stated) + 1 :]
    if urls and urls[0].value.startswith(":"):
        urls = [literal("localhost" + urls[0].value.replace(":/", "/", 1))]
    has_input = scene.has_input and flags.isdisjoint(("--ignore-stdin", "-I"))
    has_body = has_input or "--raw" in flags or any(_is_field(item.value) for item in items)
    return Request(_method(stated, "POST" if has_body else "GET"), urls, _after_at(items))


def _is_field(item: str) -> bool:
    """`a=b`, `a:=1` and `a@file` go in the body. `a==b` is a query and `a:b` a header."""
    start = next((n for n, character in enumerate(item) if character in "=:@"), len(item))
    mark = item[start : start + 2]
    return mark == ":=" or (mark[:1] in ("=", "@") and mark != "==")


def _method(stated: list[Word], implied: str) -> str:
    return stated[-1].value.upper() if stated and stated[-1].is_literal else implied


def _after_at(words: Sequence[Word]) -> list[str]:
    return [word.value[1:] for word in words if word.value.startswith("@")]
