"""The API's routes and shapes, from its OpenAPI description."""

import json
from functools import cache

from serve_app import app, door, guard


@cache
def _description():
    return app.describe_api().openapi()


def route_rows():
    for_members = {
        (method.lower(), route.path)
        for module in app._ROUTERS
        for route in module.router.routes
        for method in getattr(route, "methods", ())
        if route.endpoint in door._FOR_MEMBERS
    }
    yield "Route", "For", "Query", "Body", "Result", "Note"
    for path, operations in _description()["paths"].items():
        for method, operation in operations.items():
            query = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            yield (
                f"`{method.upper()} {path}`",
                "anyone"
                if path in guard._PUBLIC
                else "members"
                if (method, path) in for_members
                else "admin",
                ", ".join(f"`{name}`" for name in query),
                _content_of(operation.get("requestBody", {})),
                _content_of(operation["responses"].get("200", {})),
                operation.get("description", ""),
            )


def shape_rows():
    yield "Shape", "Fields"
    for name, schema in _description()["components"]["schemas"].items():
        yield name, _type_of(schema)


def _content_of(message):
    return ", ".join(
        _type_of(content.get("schema", {})) if media_type == "application/json" else f"`{media_type}`"
        for media_type, content in message.get("content", {}).items()
    )


def _type_of(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if choices := schema.get("enum") or [schema[key] for key in ("const",) if key in schema]:
        return " / ".join(f"`{json.dumps(choice)}`" for choice in choices)
    if kinds := schema.get("anyOf") or schema.get("oneOf"):
        return " / ".join(map(_type_of, kinds))
    if "properties" in schema:
        required = schema.get("required", ())
        fields = schema["properties"].items()
        return ", ".join(f"`{name}{'?' * (name not in required)}` {_type_of(each)}" for name, each in fields)
    if schema.get("type") == "array":
        return f"list of {_type_of(schema.get('items', {}))}"
    return schema.get("type", "any")
