import random

import pytest

from handrail.prose import formats
from handrail.prose.draft import Draft
from handrail.prose.page import Page
from handrail.prose.rules import REGISTRY
from handrail.prose.settings import SECTION
from handrail.validation.config import resolve_settings

HIT = "I hope this helps"
MAIL = "From: a@example.org\nTo: b@example.org\nSubject: Plan\n\n"

MASKED = [
    ("doc.md", f"---\ntitle: {HIT}\n---\nText.\n"),
    ("doc.md", f"\ufeff---\ntitle: {HIT}\n---\nText.\n"),
    ("doc.md", f"+++\ntitle = '{HIT}'\n+++\n"),
    ("doc.md", f"~~~\n```\n{HIT}\n~~~\n"),
    ("doc.md", f"- item\n\n  ```\n  {HIT}\n  ```\n"),
    ("doc.md", f"```\nnever closed\n\n{HIT}\n"),
    ("doc.md", f"Text.\n\n    {HIT}\n"),
    ("doc.md", f"Say `{HIT}` or ``a ` {HIT}``.\n"),
    ("doc.md", f"> Quoted\n{HIT}\n"),
    ("doc.md", f'It said "{HIT}" and “{HIT}”.\n'),
    ("doc.md", 'It said "I hope\nthis helps".\n'),
    ("doc.md", f"| a | b |\n|---|---|\n| {HIT} | c |\n"),
    ("doc.md", f'[a](b "{HIT}") ![{HIT}](c.png) https://example.org/delve\n'),
    ("doc.md", f"[a]: https://example.org '{HIT}'\n"),
    ("doc.md", f"<!-- {HIT} -->\n\nText <!-- {HIT} --> <a title='{HIT}'>here</a>.\n"),
    ("doc.md", f"<!-- never closed\n\n{HIT}\n"),
    ("doc.md", f"Type <code>{HIT}</code> or <kbd>{HIT}</kbd>.\n"),
    ("doc.md", f"<blockquote>\n\n{HIT}\n\n</blockquote>\n"),
    ("doc.md", f"{{{{ {HIT} }}}} and {{% {HIT} %}}\n"),
    ("doc.md", f"{{% highlight text %}}\n\n{HIT}\n\n{{% endhighlight %}}\n"),
    ("doc.md", "I hope `x` this helps. I hope\n\nthis helps.\n"),
    ("doc.md", "- I hope\n- this helps\n"),
    ("doc.md", "See src/delve/main.py, delve.py and go_delve.\n"),
    ("doc.md", "See [Your settings].\n\n[your settings]: settings.md\n"),
    ("doc.mdx", f"import a from 'b' // {HIT}\n\n{{/* {HIT} */}}\n\n<A b={{<c>{HIT}</c>}} />\n"),
    ("doc.mdx", f"<Tabs>\n    ```\n    {HIT}\n    ```\n</Tabs>\n"),
    ("doc.html", f"<pre>{HIT}</pre><code>{HIT}</code><style>/* {HIT} */</style>"),
    ("doc.html", f"<script>if (a<b) say('<!--', '{HIT}')</script><p>Text.</p>"),
    ("doc.html", f"<blockquote><blockquote>a</blockquote>{HIT}</blockquote>"),
    ("doc.html", f"<p>It said &ldquo;{HIT}&rdquo;.</p><!-- {HIT} --><img alt='{HIT}'>"),
    ("doc.html", f"<?php $a->say('{HIT}') ?><% say('{HIT}') %>"),
    ("doc.html", f"<table><tr><td>{HIT}</td></tr></table><pre>{HIT}"),
    ("doc.html", "<p>I hope</p><p>this helps</p>"),
    ("doc.txt", f"Notes\n\n> {HIT}\n"),
    ("doc.eml", f"From: a@example.org\nX-Note: {HIT}\n\nText.\n"),
    ("doc.txt", f"Subject: {HIT}\n\nText.\n"),
    ("doc.eml", f"{MAIL}Text.\n\n-- \n{HIT}\n"),
    ("doc.eml", f"{MAIL}Text.\n\nOn Monday, Ann wrote:\n{HIT}\n"),
    ("doc.eml", f"{MAIL}Text.\n\n-----Original Message-----\n{HIT}\n"),
    ("doc.md", f"{MAIL}Text.\n\nFrom: Ann\nSent: Monday\n\n{HIT}\n"),
]
SEEN = [
    ("doc.md", f"```\ncode\n```\n{HIT}\n", (4, 1)),
    ("doc.md", f"A ` tick. {HIT}\n", (1, 11)),
    ("doc.md", f'A 5" nail. {HIT}\n', (1, 12)),
    ("doc.md", f'An "open quote.\n\n{HIT}"\n', (3, 1)),
    ("doc.md", f'`"` {HIT} `"`\n', (1, 5)),
    ("doc.md", "I  hope\n  this **helps**\n", (1, 1)),
    ("doc.md", "I _hope_ [this](a.md) helps\n", (1, 1)),
    ("doc.md", "I\xa0hope this\thelps\n", (1, 1)),
    ("doc.md", "Yes, you’re absolutely right.\n", (1, 6)),
    ("doc.md", f"Café İ 🎉 {HIT}\n", (1, 10)),
    ("doc.md", f"1. a\n   - {HIT}\n", (2, 6)),
    ("doc.md", f"## {HIT}\n", (1, 4)),
    ("doc.md", f"Add a <script> tag.\n\n{HIT}\n", (3, 1)),
    ("doc.md", f"<!-- note --> {HIT}\n", (1, 15)),
    ("doc.md", f"<details>\n{HIT}\n</details>\n", (2, 1)),
    ("doc.md", f"Subject matter comes first.\n{HIT}\n", (2, 1)),
    ("doc.mdx", f"<Note>\n    {HIT}\n</Note>\n", (2, 5)),
    ("doc.HTML", "<p>I <em>hope</em>\n    this&nbsp;helps</p>", (1, 4)),
    ("doc.html", "<p>Yes, you&rsquo;re absolutely right</p>", (1, 9)),
    ("doc.html", f"<script>'{{{{'</script><pre>a</pre>\n\n    <p>{HIT} }}}}</p>", (3, 8)),
    ("doc.eml", f"{MAIL}On Monday, Ann wrote:\n> Why?\n\n{HIT}\n", (8, 1)),
    ("doc.txt", f"Subject: Plan\n{HIT}\n", (2, 1)),
    (
        "doc.eml",
        'Content-Type: multipart/alternative;\n boundary="b"\n\n--b\n'
        "Content-Transfer-Encoding: quoted-printable\n\nYou=E2=80=99re abso=\nlutely right\n"
        f"--b\nContent-Type: text/html\n\n<p>{HIT}</p>\n--b--\n",
        (7, 1),
    ),
]


@pytest.mark.parametrize(("name", "text"), MASKED)
def test_what_is_not_the_writers_prose_has_no_hits(hits, name, text):
    assert hits(text, name) == []


@pytest.mark.parametrize(("name", "text", "place"), SEEN)
def test_prose_beside_a_mask_is_found_at_its_place(judged, name, text, place):
    found = [(f.rule, f.line, f.column) for f in judged(text, name).findings]
    assert found == [("assistant-artifact", *place)]


@pytest.mark.parametrize(
    "data",
    [
        f"Café.\r\n\r\n{HIT}\r\n".encode(),
        f"Café.\r\r{HIT}\r".encode(),
        f"Café.\n\n{HIT}\n".encode("utf-8-sig"),
        f"Café.\r\n\r\n{HIT}\r\n".encode("utf-16"),
        f"Café.\n\n{HIT}\n".encode("cp1252"),
        "Café. ".encode() + b"\xff\xfe\n\n" + HIT.encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(judged, data):
    assert [f.place for f in judged(data, "my nötes.md").findings] == ["my nötes.md:3:1"]


def test_html_has_headings_and_labels(hits):
    text = "<h2>Running The Job</h2><ul><li><strong>Speed:</strong> high</li></ul>"
    assert [rule for rule, _ in hits(text, "doc.html")] == ["title-case-heading", "bold-label"]


PIECES = [
    *'`"“”*_[]()<>{}&#-|\\\t\x01ªİ=',
    *["\n", "\n\n", " ", "  ", "```", "    ", "> ", "- ", "<!--", "-->", "<pre>", "</pre>", "<b>"],
    *["</b>", "<p>", "<script>", "{{", "}}", "&amp;", "&#0;", "&nGt;", "](a)", "http://a", "=\n"],
    *["Subject: a\n", "quoted-printable", "=E2", "-- \n", " word ", " other ", "\n## ", "\n---\n"],
]


@pytest.mark.parametrize("file_format", [formats.MARKDOWN, formats.MDX, formats.HTML, formats.MAIL])
def test_masking_never_moves_an_offset_or_trips_a_rule(file_format):
    chance = random.Random(5)
    for _ in range(300):
        source = "".join(chance.choices(PIECES, k=chance.randrange(40)))
        page = Page(source, file_format)
        assert len(page.masked) == len(source), source
        assert "  " not in page.text
        assert page.words(0, len(source)) <= len(page.tokens)
        findings = REGISTRY.run(Draft(page, resolve_settings(SECTION)))
        assert not any(finding.details.get("crashed") for finding in findings), source
        for index in page.positions.get("other", ()):
            start, end = page.token_span(index, index)
            assert source[start:end] == "other", source
