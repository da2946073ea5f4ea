"""The glossary is whole, and its names in scikit-learn exist."""

import inspect
import pkgutil
import re
from collections import Counter, defaultdict

import pytest

from server.glossary.terms import glossary

TERMS = glossary()


def test_every_term_has_a_short_plain_definition_and_a_korean_name(api):
    served = api.http.get("/api/glossary").json()
    assert len({entry["term"] for entry in served}) == len(served) >= 200
    for entry in served:
        assert isinstance(entry["aliases"], list)
        assert re.fullmatch(r"[A-Z][^$*\\<]+\.", entry["definition"]), entry["term"]
        assert len(re.findall(r"\. [A-Z]", entry["definition"])) < 3, entry["term"]
        assert re.search("[가-힣]", entry["korean"][0]), entry["term"]
    assert max(Counter(entry["lesson"] for entry in served).values()) <= 7


def test_the_names_in_scikit_learn_exist():
    names = [name for term in TERMS for name in term.scikit_learn]
    assert len(names) > 80
    for name in names:
        path, argument = re.fullmatch(r"(sklearn\.[\w.]+)(?:\((\w+)\))?", name).groups()
        found = pkgutil.resolve_name(path)
        assert argument is None or argument in inspect.signature(found).parameters, name


def test_a_name_that_two_terms_share_is_ambiguous_in_both():
    owners = defaultdict(list)
    for term in TERMS:
        assert set(term.ambiguous) <= set(term.names), term.term
        assert term.ambiguous or not (term.only_with or term.not_with), term.term
        for name in term.names:
            owners[name].append(term)
    assert len(owners["bias"]) == len(owners["kernel"]) == 2
    for name, terms in owners.items():
        assert len(terms) == 1 or all(name in term.ambiguous for term in terms), name


def test_every_formula_is_typeset_with_its_symbols(api):
    served = {entry["term"]: entry["text"] for entry in api.http.get("/api/formulas").json()}
    assert list(served) == [term.term for term in TERMS if term.symbols]
    for formula, symbols in served.values():
        assert (formula["tag"], formula["attributes"]["display"], symbols["tag"]) == ("math", "block", "p")


@pytest.mark.parametrize("path", ["glossary", "formulas", "exercises", "catalog"])
def test_an_answer_that_is_kept_is_compressed_only_for_a_client_that_asks(api, path):
    plain, packed = (api.http.get(f"/api/{path}", headers={"accept-encoding": way}) for way in ("identity", "gzip"))
    assert [answer.headers.get("content-encoding") for answer in (plain, packed)] == [None, "gzip"]
    assert (packed.json(), packed.headers["content-type"]) == (plain.json(), "application/json")
