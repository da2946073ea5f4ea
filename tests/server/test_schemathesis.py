"""Requests made from the OpenAPI document alone, valid and not, get answers that it describes."""

import os

import httpx
import pytest
import schemathesis
from hypothesis import Phase, assume, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from server import limits

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
LONGEST_QUERY = 2**16  # httpx sends none that is longer.
CHECKS = [not_a_server_error, checks.status_code_conformance, checks.response_schema_conformance]


@pytest.mark.parametrize("mode", schemathesis.GenerationMode, ids=lambda mode: mode.value)
def test_every_operation(api, monkeypatch, subtests, mode):
    monkeypatch.setattr(limits, "WORK_SECONDS", 0.3)
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 5)

    def check(case):
        sent = case.as_transport_kwargs(base_url=str(api.http.base_url))
        assume(len(str(httpx.QueryParams(sent["params"]))) < LONGEST_QUERY)
        body = {"content": sent["data"]} if "data" in sent else {"json": sent.get("json")}
        response = api.http.request(sent["method"], sent["url"], params=sent["params"], headers=sent["headers"], **body)
        case.validate_response(response, checks=CHECKS)

    for found in schemathesis.openapi.from_dict(api.app.openapi()).get_all_operations():
        operation = found.ok()
        if mode.is_positive or operation.body:
            with subtests.test(operation.label):
                cases = given(operation.as_strategy(generation_mode=mode))
                settings(max_examples=EXAMPLES, phases=[Phase.generate])(cases(check))()
