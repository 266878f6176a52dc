import pytest

from handrail.shell.powershell import split
from handrail.shell.state import State, track


def commands(text):
    script = split(text)
    assert not script.problem
    return [command.argv for command, _ in track(script.commands, State("/app")) if command.words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a; b | c && d || e\nf", "a b c d e f"),
        ("a |\n  b", "a b"),
        ("if (a) { b } elseif ($x) { c } else { d }", "a b c d"),
        ("foreach($x in (a)){b}", "a b"),
        ("try { a } catch [Exception] { b } finally { c }", "a b c"),
        ("function F { param($x) a }", "a"),
        ("a | ForEach-Object { b $_ }", "a b ForEach-Object"),
        ("$x = a; [void](b); $y += c; [string]$z=d", "a b c d"),
        ("$x = @{ key = a; other = 'b' }", "a"),
        ('a "text $(b "x")"', "b a"),
        ('a @"\n$(b)\n"@', "b a"),
        ("& 'a b.ps1'; & { c }; . .\\d.ps1; .\\e.ps1", "a b.ps1 c . e.ps1"),
        ("return a", "a"),
        ("if (a($x)) { b(1) }", "a b"),
        ("$x, $y, $z = a; $x = $y = b; $x.Items[0] = c", "a b c"),
        ("foreach ($x in a in) { b in c }", "a b"),
        ("\ufeffa\r\nb", "a b"),
        # What only looks like a command.
        ("a 'b; c' \"d | e\" ‘f; g’", "a"),
        ('a \'it\'\'s; b\' "x`"; c" "y""; d"', "a"),
        ("a # b; c\n<# d\ne #>", "a"),
        ("a `\n  b", "a"),
        ("a b,\n  c", "a"),
        ("a @'\nb's $(c)\n'@", "a"),
        ("a b`;c", "a"),
        ("a -Filter { b -like '*' } | c -Filter (d)", "a d c"),
        ("'a'; \"b\"; $c; 42; -not $d; [e]::F('g')", ""),
        ("$x = 'a'", ""),
        ("$x = @{ a = 1\n b = 2 }", ""),
    ],
)
def test_finds_what_runs(text, expected):
    found = [command.program for command in split(text).commands if command.words]
    assert " ".join(found) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a .\\b\\c.txt -D:e f=g", ["a", ".\\b\\c.txt", "-D:e", "f=g"]),
        ("a 'it''s' \"x`ty\"", ["a", "it's", "x\ty"]),
        ("a @'\nb\nc\n'@", ["a", "b\nc"]),
        ("$Base = 'h'; a \"$base/1\" \"$($BASE)/2\" ($base + '/3')", ["a", "h/1", "h/2", "h/3"]),
        ("$u = 'h' +\n '/1'; a $u", ["a", "h/1"]),
        ("$u = 'h/{0}/1' -f $id; a $u", ["a", "h/{0}/1"]),
        ("$d = 'x y'; a (Join-Path $d b.ps1)", ["a", "x y/b.ps1"]),
        ("$p = @{ Uri = 'h'\n On = $true; Off = $false }; a @P", ["a", "-Uri", "h", "-On"]),
        ("$u = 'h'; $u = b; a $u $env:KEY", ["a", "$u", "$env:KEY"]),
        ("$s =\n Join-Path d b.ps1; & $s", ["d/b.ps1"]),
        ("$p = @{ u = 'h' }; a $u '@p' @other", ["a", "$u", "@p", "@other"]),
        ('a "$($user.Id)"', ["a", "$($user.Id)"]),
    ],
)
def test_reads_words_and_known_values(text, expected):
    assert commands(text)[-1] == expected


@pytest.mark.parametrize(
    ("text", "directory"),
    [
        ("Set-Location -Path .\\a\\b; x", "/app/a/b"),
        ("if ($y) { SL a }; x", "/app/a"),
        ("Push-Location a | Out-Null; x", "/app/a"),
        ("Push-Location a; Pop-Location; x", "/app"),
    ],
)
def test_follows_the_location(text, directory):
    *_, (_, state) = track(split(text).commands, State("/app"))
    assert state.directory == directory


def test_a_string_can_be_piped_or_redirected():
    first, second, third = split("'text' | a; 'more' >> out.txt 2>&1").commands
    assert second.piped_from == [first] and first.argv == ["Write-Output", "text"]
    assert [each.target.value for each in third.redirects if each.writes] == ["out.txt"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a 'b", "a closing ' is missing"),
        ("a {", "a closing } is missing"),
        (")", ") closes nothing"),
    ],
)
def test_malformed_text_is_named(text, problem):
    assert split(text).problem == problem


def test_three_hundred_nested_brackets():
    assert len(commands("a (" * 300 + "b" + ")" * 300)) == 301
