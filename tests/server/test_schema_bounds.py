import re


def test_every_bound_in_the_reference_has_its_json_schema_name(api):
    for document in ("/openapi.json", "/api/catalog"):
        text = api.http.get(document).text
        assert '"maximum"' in text
        assert re.findall(r'.{80}"(?:ge|gt|le|lt)":', text) == []
