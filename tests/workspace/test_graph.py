import itertools
import random

import pytest

from handrail.validation.json_reader import JsonFile
from handrail.validation.text_reader import TextFile
from handrail.workspace.graph import build_graph
from handrail.workspace.manifest import manifest_from
from tests.support.projects import commit, git, write_files
from tests.support.workspaces import make_repo, manifest, primitive


def graph_of(consumes):
    value = manifest("r", *(primitive(name, *targets) for name, targets in consumes.items()))
    return build_graph([("r", manifest_from(JsonFile(TextFile(), value["substrate.json"])))])


def test_edges_orphans_and_hubs_across_repos(project, status):
    make_repo(project / "core", primitive("money"), primitive("Zone"), primitive("idle", "idle"))
    make_repo(
        project / "shop",
        primitive("cart", "money", "money", "Zone"),
        primitive("tax", "money"),
        primitive("site", "tax", "money", "Zone", terminal=True),
    )
    report = status("--json").json
    assert report["edges"] == [
        ["cart", "Zone"],
        ["cart", "money"],
        ["site", "Zone"],
        ["site", "money"],
        ["site", "tax"],
        ["tax", "money"],
    ]
    assert report["orphans"] == ["cart", "idle"]
    assert report["hubs"] == [{"id": "money", "inDegree": 3}, {"id": "Zone", "inDegree": 2}]
    assert status().lines == [
        "substrate: 2 repos / 6 primitives / 6 edges | orphans: 2 | hubs: money(3), Zone(2)",
        "staleness: all manifests current",
    ]


@pytest.mark.parametrize(
    ("consumes", "cycles"),
    [
        ({"a": "b", "b": "a"}, ["a -> b -> a"]),
        ({"a": "b", "b": "c", "c": "a", "x": "ya", "y": "x"}, ["a -> b -> c -> a", "x -> y -> x"]),
        ({"a": "bc", "b": "c", "c": "a"}, ["a -> c -> a"]),
        ({"a": "a"}, []),
        ({"a": "bc", "b": "d", "c": "d", "d": ""}, []),
    ],
)
def test_cycles_are_notes(project, status, consumes, cycles):
    make_repo(project, *(primitive(name, *targets) for name, targets in consumes.items()))
    assert status().findings == [f"NOTE: cycle: {cycle}" for cycle in cycles]
    assert (status("--json").code, status("--json", "--strict").code) == (0, int(bool(cycles)))


def test_a_very_long_cycle_is_one_short_note(project, findings):
    make_repo(project, *(primitive(f"p{n}", f"p{(n + 1) % 3000}") for n in range(3000)))
    [note] = findings()
    assert note.endswith("p6 -> p7 -> (2992 more) -> p0")


def test_cycles_agree_with_reachability():
    rng = random.Random(7)
    for _ in range(200):
        graph = graph_of({name: rng.sample("abcdefg", rng.randrange(3)) for name in "abcdefg"})
        reach = set(graph.edges)
        for via, a, b in itertools.product(graph.nodes, repeat=3):
            if (a, via) in reach and (via, b) in reach:
                reach.add((a, b))
        knots = {
            min(b for b in graph.nodes if {(a, b), (b, a)} <= reach) for a, c in reach if a == c
        }
        assert [loop[0] for loop in graph.cycles()] == sorted(knots)
        assert all(set(zip(loop, loop[1:])) <= set(graph.edges) for loop in graph.cycles())


def test_the_first_folder_keeps_a_shared_id(project, status):
    make_repo(project / "a", primitive("utils"))
    make_repo(project / "b", primitive("utils", "ghost"))
    report = status("--json").json
    assert [(node["id"], node["repo"]) for node in report["primitives"]] == [("utils", "a")]
    assert report["problems"] == [
        "unknown consumes target: utils -> ghost (b/substrate.json)",
        "duplicate primitive id: utils (a/substrate.json and b/substrate.json)",
    ]


def test_a_copied_repo_is_one_problem(project, findings):
    for name in ("a", "a-old"):
        commit(project / name, manifest("a", primitive("x"), primitive("y")))
    [problem] = findings()
    assert problem.startswith(
        "PROBLEM: repo a is declared in 2 directories (a/substrate.json, a-old/substrate.json); "
    )
    assert "excludeRepos" in problem


def test_other_checkouts_are_one_note(project, status):
    make_repo(project / "a", primitive("x"))
    git(project / "a", "worktree", "add", "../b")
    assert status().findings == ["NOTE: a: 1 other worktree ignored (b)"]
    git(project, "clone", "a", "c")
    assert status().findings == ["NOTE: a: 2 other checkouts ignored (b, c)"]
    assert status("--strict").code == 0


def test_a_session_sees_its_own_checkouts_manifest_but_the_record_does_not(project, status):
    make_repo(project / "a", primitive("x"))
    git(project / "a", "worktree", "add", "../b")
    write_files(project, {"substrate.config.json": {}})
    write_files(project / "b", manifest("a", primitive("x"), primitive("y")))
    assert "2 primitives" in status(cwd=project / "b").lines[0]
    assert status("--json", cwd=project / "b").json == status("--json").json


def test_a_neighbours_id_is_no_problem_in_an_unmarked_folder(project, findings):
    make_repo(project / "core", primitive("money"))
    make_repo(project / "shop", primitive("cart", "money", "ghost"))
    problem, note = findings(cwd=project / "shop")
    assert problem == "PROBLEM: unknown consumes target: cart -> ghost (shop/substrate.json)"
    assert note.startswith("NOTE: shop consumes money from the repos beside it; ")
