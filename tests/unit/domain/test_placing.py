from msgspec.structs import replace

from agw_actors.domain.nodes import Node, place

HEAD, SPARE = Node("head", "10.0.0.1", id="a"), Node("spare", "10.0.0.2", id="b")
STUDIO = Node("studio", "10.0.0.3", id="c", reserved=True)


def test_an_actor_that_names_a_node_runs_there_or_nowhere():
    wishes = {"one": "studio", "two": "spare", "three": "nowhere"}
    assert place(wishes, [HEAD, replace(SPARE, state="gone"), STUDIO], {"two": SPARE}) == {"one": STUDIO}


def test_the_others_spread_over_the_nodes_that_are_not_reserved():
    places = place(dict.fromkeys("abcde"), [HEAD, SPARE, STUDIO], {})
    assert [node.name for node in places.values()] == ["spare", "spare", "spare", "head", "spare"]


def test_they_stay_where_they_are_until_their_node_is_gone():
    assert place({"one": None}, [HEAD, SPARE], {"one": HEAD, "removed": HEAD}) == {"one": HEAD}
    assert place({"one": None}, [HEAD, replace(SPARE, state="gone")], {"one": SPARE}) == {"one": HEAD}


def test_a_node_that_has_joined_again_is_a_new_place():
    again = replace(SPARE, id="d")
    assert place({"one": None, "two": "spare"}, [HEAD, again], {"one": SPARE}) == {"one": again, "two": again}
