"""A workspace with a provider, on a loopback server that answers as a test tells it to."""

import json
from typing import Any

from tests.support.api import Api, Reply
from tests.support.project import Project

PET = {
    "type": "object",
    "required": ["id", "name"],
    "properties": {
        "id": {"type": "integer", "readOnly": True},
        "name": {"type": "string", "minLength": 1},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
}
A_PET = {"$ref": "#/components/schemas/Pet"}
PET_ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}


def json_of(schema: dict[str, Any]) -> dict[str, Any]:
    """A request body or a response."""
    return {"description": "It", "content": {"application/json": {"schema": schema}}}


def document(paths: dict[str, Any], version: str = "3.1.0", **schemas: Any) -> dict[str, Any]:
    info = {"title": "Pets", "version": "1"}
    return {
        "openapi": version,
        "info": info,
        "paths": paths,
        "components": {"schemas": {"Pet": PET, **schemas}},
    }


PETS = document(
    {
        "/pets": {
            "get": {
                "operationId": "listPets",
                "tags": ["Pets"],
                "parameters": [{"name": "tag", "in": "query", "schema": {"type": "array"}}],
                "responses": {"200": json_of({"type": "array", "items": A_PET})},
            },
            "post": {
                "operationId": "addPet",
                "tags": ["Pets"],
                "description": "Takes in a stray.",
                "requestBody": json_of(A_PET),
                "responses": {"201": json_of(A_PET), "4XX": {"description": "Refused"}},
            },
        },
        "/pets/{id}": {
            "get": {
                "operationId": "getPet",
                "parameters": [PET_ID],
                "responses": {"200": json_of(A_PET), "404": {"description": "No such pet"}},
            }
        },
    }
)


class Provided:
    """The collection Pets, which is bound to `specs/pets.json`."""

    def __init__(self, project: Project, api: Api, described: dict[str, Any] = PETS) -> None:
        self.project = project
        self.api = api
        collection = {"name": "Pets", "spec": "specs/pets.json", "variables": {"baseUrl": api.url}}
        project.write({"collections/pets/_collection.yaml": collection})
        self.describe(described)

    def describe(self, described: dict[str, Any]) -> None:
        self.project.write({"specs/pets.json": json.dumps(described, indent=2)})

    def answer(self, path: str, body: Any, status: int = 200) -> None:
        self.api.on(path, Reply(body, status))
