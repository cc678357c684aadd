import json

import pytest

from tests.formats.others.steps import read

BRU = """meta {
  name: Total
  type: grpc
}

grpc {
  url: grpc://a:1
  method: /shop.Orders/Total
  body: grpc
  methodType: client-streaming
}

metadata {
  x-id: 7
}

body:grpc {
  name: first
  content: '''
    {"id": 1}
  '''
}

body:grpc {
  name: second
  content: '''
    {"id": 2}
  '''
}
"""
YAML = """
info: {name: Total, type: grpc}
grpc:
  url: grpc://a:1
  method: /shop.Orders/Total
  methodType: client-streaming
  metadata: [{name: x-id, value: "7"}]
  message: [{title: first, message: '{"id": 1}'}, {title: second, message: '{"id": 2}'}]
"""
HTTP = 'GRPC grpc://a:1/shop.Orders/Total\nx-id: 7\n\n{"id": 1}\n===\n{"id": 2}\n'
ITEM = {
    "url": "grpc://a:1",
    "protoMethodName": "/shop.Orders/Total",
    "metadata": [{"name": "x-id", "value": "7"}],
    "body": {"text": '[{"id": 1}, {"id": 2}]'},
}
RESOURCES = [
    {"_id": "w", "_type": "workspace"},
    ITEM | {"_id": "g", "_type": "grpc_request", "parentId": "w"},
]
FILES = {
    "total.bru": BRU,
    "total.yml": YAML,
    "total.http": HTTP,
    "v4.json": json.dumps({"_type": "export", "__export_format": 4, "resources": RESOURCES}),
    "v5.json": json.dumps({"type": "collection.insomnia.rest/5.0", "collection": [ITEM]}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_grpc_request_comes_in_with_its_method_metadata_and_messages(name):
    (step,) = read(FILES[name], name).collections[0].steps()
    written = step.request.as_written()

    assert (written["type"], written["target"], written["method"]) == (
        "grpc",
        "grpc://a:1",
        "shop.Orders/Total",
    )
    assert (written["metadata"], json.loads(written["message"])) == ({"x-id": "7"}, [{"id": 1}, {"id": 2}])
