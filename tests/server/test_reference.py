"""The catalog, the OpenAPI document and /docs say what the server does."""

import re

import jsonschema
import pytest

from server.endpoints import ENDPOINTS
from server.web.groups import GROUPS

EXAMPLES = [
    pytest.param(endpoint.path, body, id=f"{endpoint.path}: {name}")
    for endpoint in ENDPOINTS
    for name, body in endpoint.examples.items()
]


@pytest.fixture(scope="module")
def document(api):
    return api.http.get("/openapi.json").json()


@pytest.mark.parametrize(("path", "body"), EXAMPLES)
def test_examples_run_and_answer_as_documented(api, document, path, body):
    operation = document["paths"][f"/api/{path}"]["post"]
    accepted, promised = (
        part["content"]["application/json"] for part in (operation["requestBody"], operation["responses"]["200"])
    )
    assert body in [example["value"] for example in accepted["examples"].values()]
    for value, described in ((body, accepted), (api.ask(path, **body), promised)):
        jsonschema.Draft202012Validator(described["schema"] | {"components": document["components"]}).validate(value)


def test_bounds_have_json_schemas_names(api):
    assert not re.search('"(ge|le|gt|lt)":', api.http.get("/openapi.json").text + api.http.get("/api/catalog").text)


def test_docs_load_nothing_from_elsewhere(api):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', api.http.get("/docs").text)
    assert len(addresses) >= 2
    for address in addresses:
        assert re.fullmatch(r"\w[\w./-]+", address)  # relative, so that it holds under a prefix
        assert api.http.get(address).status_code == 200


def test_every_setting_has_a_title_a_sentence_and_a_slider_inside_its_range(api):
    catalog = api.http.get("/api/catalog").json()
    for entry in catalog["datasets"] + catalog["models"]:
        for group in (entry["schema"], *entry["schema"].get("$defs", {}).values()):
            for field in group.get("properties", {}).values():
                if "x-control" in field and "$ref" not in field:
                    assert field["title"]
                    assert field["description"].endswith(".")
                    bounds = field.get("anyOf", [field])[0]
                    for end in field["x-control"].get("slider", ()):
                        assert bounds["minimum"] <= end <= bounds["maximum"]


def test_every_endpoint_is_listed_in_one_group_and_no_group_is_empty(document):
    tags = [operation["tags"] for operations in document["paths"].values() for operation in operations.values()]
    assert {tag for (tag,) in tags} == {tag["name"] for tag in document["tags"]}
    assert {path.split("/")[2] for path in document["paths"]} == {name for group in GROUPS for name in group.paths}
