"""Whether a sentence claims that what it names exists."""

from __future__ import annotations

import re

from handrail.memory.citations.clauses import Clause

CLAIM = "claim"
DOUBTFUL = "doubtful"  # It reads like an example, so it counts only if git once tracked the path.
NO_CLAIM = "no-claim"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_GONE = (
    r"(?:removed|deleted|dropped|retired|gone|obsolete|deprecated|superseded|archived|replaced|"
    r"renamed|moved|relocated|merged|folded|split|extracted|consolidated|migrated|absent|missing)"
)
_MADE = (
    r"(?:created|generated|written|produced|emitted|built|downloaded|populated|saved|installed|"
    r"auto-?generated|git-?ignored|ignored|untracked)"
)
# Other paths in the same enumeration share its wording.
_EARLIER_ITEMS = re.compile(r"(?:§[ ,/&+]*(?:(?:and|or|nor) ?)?)+$")
_LATER_ITEMS = re.compile(r"^(?:[ ,/&+]*(?:(?:and|or|nor) )?§)+ ?")
_ASIDE = re.compile(r"\([^()]*\)")
# After one of these the sentence speaks of what is there now.
_TURN = _any(
    r"\b(?:but|now|so|see|because|however|instead(?! of)|in favou?r of|replaced (?:by|with))\b",
    r"\b(?:moved|renamed|migrated|merged|split|extracted)\b[^,]{0,40}? (?:in)?to\b",
    r"(?:,|\band|:) (?:use|edit|run|read)\b| [—–-] (?=\w)|→|->",
)
# A verb of making does not reach past one of these.
_OTHER_VERB = _any(
    r"\b(?:edit|update|modify|read|reads|run|use|uses|using|via|from|by|with|like|follow|following"
    r"|check|register|defined|lives?|based on|according to|per|against|after|before)\b(?!:)",
    r"(?<!§), |(?<=\w) \w+: ?|\| ",
)

_ABSENT_BEFORE = _any(
    r"\b(?:there (?:is|are|was|were)|there's|has|have|had) (?:also |currently )?(?:no|not|never)\b",
    r"\b(?:there (?:is|are)|do|does|did)(?:n't| not) (?:have|exist|an?|any|contain|ship|look for)\b",
    r"\b(?:no longer|formerly|previously|originally|historically|used to|once lived|got rid of)\b",
    r"\b(?:removed|deleted|dropped|retired|replaces|replaced|supersedes|superseded|renamed)\b",
    r"\b(?:moved|migrated|extracted|ported|split|merged|forked|vendored)\b.*\b(?:from|out of)\b",
    r"\b(?:was|were|lived)(?: (?:in|at|under|called|named))?:?$",
    r"\b(?:no|not|nor|never|without|instead of|rather than|unlike|moved|delete|remove|rename)"
    r"(?: (?:an?|the|any|in|at|under|separate|top-level|root|root-level|more))*:?$",
    r"\b(?:old|former|legacy|obsolete|deprecated|stale|previous|original|missing|non-?existent|"
    r"wrong|bad)(?: [\w-]+)?:?$",
    r"❌|删除|移除|不存在|没有|不再|旧|削除",
)
_ABSENT_AFTER = _any(
    rf"^\)?(?: ?[\w-]+){{0,3}},? ?\b(?:was|were|is|are|got|ha(?:s|ve|d)(?: \w+)? been)"
    rf"(?: \w+)? {_GONE}\b(?! from §| here)",
    rf"^(?:[(:|,—–-] ?|file |folder |directory )?(?:now |since )?{_GONE}"
    r"(?:$| ?[).,;:|—–-]| (?:in|on|to|by|into|with|as|after|since|during|\d)\b)",
    r"^[^§,]{0,40}\b(?:no longer|any ?more|(?:do|does|did|may|might)(?:n't| not) (?:\w+ )?exist|"
    r"never existed|used to|not (?:present|found|checked in|committed|tracked|in (?:git|th)))",
    r"^(?:→|->|=>|⇒|became|becomes) ?§",
    r"^.{0,12}(?:删除|移除|不存在|废弃|削除)",
)
_MAKING = _any(
    r"\b(?:(?:re-?)?creat(?:e|es|ed|ing)|(?:re-?)?generat(?:e|es|ing)|writ(?:es|ten)|emits?|"
    r"produces?|scaffolds?|outputs?|reintroduce|touch)\b",
    r"\b(?:write|writing|save[sd]?|stores?|dumps?|logs|logged|copy|copies|copied|exports?|exported|"
    r"compiles?|compiled|builds|generated|download(?:s|ed)?|install(?:s|ed)|clone[sd]?|persist\w*)"
    r"\b.*\b(?:to|into|in|under|at|as)(?: (?:the|an?))?:?$",
    r"\b(?:add|adds|adding|write|make|generated)(?: (?:an?|the|new|your own))*:?$|\bnew(?: file)?:?$",
    r"创建|生成|新建|输出|作成",
)
_MADE_AFTER = _any(
    rf"^[^§,]{{0,30}}\b(?:is|are|gets?|be) (?:\w+ )?{_MADE}\b(?! in \w)",
    rf"^[(:|—–-] ?(?:\w+ )?{_MADE}(?:$| ?[).,;|]| (?:by|at|on|when|if|during|from)\b)",
    r"\b(?:git-?ignored|created? (?:it|one|them|if|on first|at runtime))\b",
)
_UNCERTAIN = _any(
    r"\b(?:planned|todo|tbd|proposed|not yet|to be (?:created|added|written|built|implemented)|"
    r"coming soon|will (?:live|go|be (?:added|created|in|at|placed))|plan to)\b",
    r"\b(?:if|when|where|unless|whether)\b[^,.]{0,40}\b(?:present|available|exists?|missing|absent|"
    r"found)\b|\bif (?:any|there is|you have)\b|\(optional(?:ly)?[,)]|如果|可选",
)
_OPTIONAL = re.compile(r"\boptional(?:ly)?(?: [\w-]+)?:?$")
_OPTIONAL_AFTER = re.compile(r"^(?:[(:|—–-] ?|(?:\w+ )?(?:is|are) )optional\b")
_PLACES = r"(?:repo|repository|repos|codebase|fork|checkout)"
_ELSEWHERE = _any(
    rf"(?:\b(?:another|other|separate|sibling|external|different|companion|their|private|parent|"
    rf"target)(?: [\w§-]+)?|§|\bthe (?!same|current|whole|entire|main|git|root|local|this)[\w./-]+)"
    rf" {_PLACES}\b(?! (?:root|pattern|layer|class|interface))",
    rf"\b(?:in|from) (?:repo|repository) §|\b(?:upstream|downstream)(?:'s| {_PLACES}| project|:?$)",
    r"\b(?:another|other|separate|sibling|user's|users'|consumer|consuming) (?:project|app|site)s?\b",
    r"\b(?:in|inside|within) (?:the|a|an|each|that) (?:[\w§-]+ )?(?:container|image|vm|pod|bucket)\b",
    r"\bon (?:the|a|my|your|that|another) (?:[\w§-]+ )?(?:server|machine|host|box|laptop|vps|device|"
    r"nas|pi|site|website)\b(?!-| side)",
    r"\b(?:on|in) (?:the |a )?(?:[\w§./-]+ )branch\b|\bon branch\b",
)
_PLAINLY_AN_EXAMPLE = _any(
    r"\b(?:e\.g\b|eg\b|ex[.:]|for (?:example|instance)|such as|like\b|example\b|suppose|imagine)",
    r"例如|比如|示例|例:|如 ?$|例えば",
)
_EXAMPLE = _any(
    _PLAINLY_AN_EXAMPLE.pattern,
    r"\b(?:examples|say\b|sample|hypothetical|typical|convention|naming|named\b|pattern:|template)",
    r"\b(?:single|specific|individual|particular|one) (?:\w+ )?(?:test|file|spec|package|module)",
    r"\b(?:add|adding|put|place|placed|go(?:es)? (?:in|under|to)|belongs?|stored?|new|should|would|"
    r"could|may|might|if|each|every|your|user's|imports?|runtime|suggested|recommended)\b",
)
_EXAMPLE_AFTER = _any(
    r"^\)?,? ?(?:for (?:example|instance)|etc\b|or similar|and so on|\.\.\.|…)",
    r"^- .*\b(?:example|e\.g|(?:single|specific|one) (?:\w+ )?(?:test|file)|runtime|generated)",
)
_PAST_OR_FUTURE_SECTION = _any(
    r"\b(?:change ?log|release notes|(?:recent|breaking|latest) (?:changes|updates)|what changed|"
    r"(?:version|revision|change|migration|project) history|road ?map|todos?|planned|proposed|"
    r"future|backlog|removed|deleted|retired|no longer)\b",
    r"^\W*history\W*$",
)
_EXAMPLE_SECTION = re.compile(r"\b(?:examples?|samples?|templates?|naming|creating|new|output)\b")
_PAST_COLUMN = re.compile(
    r"(?:old|before|from|was|previous|former|legacy|don't|avoid)\b[\w ]{0,12}:"
)


def judge(clause: Clause, *, runs: bool = False) -> str:
    """Return `CLAIM`, `DOUBTFUL` or `NO_CLAIM`. What a command `runs` is never what it makes."""
    before = _EARLIER_ITEMS.sub("", _ASIDE.sub("", clause.before)).rstrip(" (\"'")
    after = _LATER_ITEMS.sub("", clause.after)
    leads = [lead for lead in clause.leads if lead.endswith(":") or len(lead.split()) < 5]
    if clause.struck or any(map(_PAST_OR_FUTURE_SECTION.search, clause.headings)):
        return NO_CLAIM
    if _denies(before, after, runs) or any(_lead_denies(lead, runs) for lead in leads):
        return NO_CLAIM
    if _EXAMPLE_AFTER.search(after) or any(map(_EXAMPLE_SECTION.search, clause.headings[-1:])):
        return DOUBTFUL
    doubts = (_EXAMPLE,) if runs else (_EXAMPLE, _MAKING, _ABSENT_BEFORE, _UNCERTAIN)
    if any(doubt.search(text) for doubt in doubts for text in (before, *clause.leads)):
        return DOUBTFUL
    near = (clause.paragraph, *clause.leads, *clause.headings)
    return DOUBTFUL if any(map(_ELSEWHERE.search, near)) else CLAIM


def is_an_instruction(clause: Clause) -> bool:
    """Say whether a command or an import is meant as written, and not as history or an example."""
    if judge(clause, runs=True) == NO_CLAIM:
        return False
    return not any(map(_PLAINLY_AN_EXAMPLE.search, (clause.before, *clause.leads[-1:])))


def _denies(before: str, after: str, runs: bool) -> bool:
    current = _TURN.split(before)[-1]
    own = _TURN.split(after)[0]
    # What follows a dash or a colon describes the file, so it says little about its existence.
    described = after.startswith(("-", ":", "—", "–", "|")) and len(after.split()) > 5
    whole = f"{current} § {'' if described else own}"
    if _ABSENT_BEFORE.search(current) or _ABSENT_AFTER.search(after):
        return True
    if _UNCERTAIN.search(whole) or _ELSEWHERE.search(whole):
        return True
    if _OPTIONAL.search(current) or _OPTIONAL_AFTER.search(after):
        return True
    return not runs and bool(_makes(current) or _MADE_AFTER.search(after))


def _lead_denies(lead: str, runs: bool) -> bool:
    current = _TURN.split(_ASIDE.sub("", lead))[-1]
    if _ABSENT_BEFORE.search(current) or _PAST_COLUMN.fullmatch(lead):
        return True
    if _UNCERTAIN.search(lead) or _ELSEWHERE.search(lead) or _OPTIONAL.search(current):
        return True
    if re.search(rf"\b(?:{_GONE}|not exist):$", current):
        return True
    # "To create a rule:" introduces steps, where "It creates:" introduces what is made.
    steps = re.match(r"(?:to|when|before|after|how|if)\b|\w+ing\b", lead)
    return not runs and not steps and lead.endswith(":") and _makes(current.rstrip(":"))


def _makes(before: str) -> bool:
    return _MAKING.search(_OTHER_VERB.split(before)[-1]) is not None
