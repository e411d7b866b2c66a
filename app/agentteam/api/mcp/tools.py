"""The tools. Each names a route, whose own types give its arguments their limits."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from agentteam.api import conversations, files, messages, scopes, search, workspaces
from agentteam.api.mcp.file_reading import ReadFile
from agentteam.api.routing import MsgspecRoute

Json = dict[str, Any]
Handler = Callable[..., Awaitable[Any]]

_ROUTES = {
    route.handler: route
    for module in (conversations, files, messages, scopes, search, workspaces)
    for route in module.router.routes
    if isinstance(route, MsgspecRoute)
}
SPELLINGS = {"query": "q"}
"""Arguments that the route knows by another name."""
_IN_PATH = {
    "workspaceId": "Needed only if you are in several workspaces.",
    "scopeId": "The id of a channel, DM or thread: scp_….",
    "fileId": "The id of one of a message's `files`: fil_….",
    "messageId": "The id of a message in that scope: msg_….",
}
_EXPLAINED = {
    "body": "Markdown. Write <@memberId> to mention someone.",
    "beforeSeq": "For older messages: the lowest `seq` that you have.",
    "afterSeq": "For newer messages: the highest `seq` that you have.",
    "clientMessageId": "Any key of your own. A repeat with the same key is stored once.",
    "cursor": "The `nextCursor` of the page before.",
    "reaction": "An emoji, such as 👍.",
}
PAGE = 20


class Tool(NamedTuple):
    name: str
    handler: Handler
    description: str
    fields: tuple[str, ...]
    """The arguments that go into the route's query or body."""
    defaults: Mapping[str, object] = {}
    previews: bool = False
    """Whether long bodies are cut."""
    field_type: type | None = None
    """Describes `fields`, if the route does not."""

    @property
    def route(self) -> MsgspecRoute:
        return _ROUTES[self.handler]

    @property
    def writes(self) -> bool:
        return bool(self.route.method != "GET")

    @property
    def ids(self) -> list[str]:
        """The arguments that go into the route's path."""
        return list(self.route.param_convertors)

    def input_schema(self) -> Json:
        kind = self.field_type or self.route.body_type or self.route.query_type
        assert kind is not None
        known = msgspec.json.schema_components([kind])[1][kind.__name__]["properties"]
        properties = {name: {"type": "string", "description": _IN_PATH[name]} for name in self.ids}
        for name in self.fields:
            schema = _without_null(known[SPELLINGS.get(name, name)])
            if name in self.defaults:
                schema["default"] = self.defaults[name]
            if name in _EXPLAINED:
                schema["description"] = _EXPLAINED[name]
            properties[name] = schema
        required = [
            name
            for name in properties
            if name in ("body", "query", "reaction") or (name in self.ids and name != "workspaceId")
        ]
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }


def _without_null(schema: Json) -> Json:
    """Some models' APIs refuse a union, or an enum without a type."""
    first: Json = next((one for one in schema.get("anyOf", ()) if one.get("type") != "null"), {})
    merged = {"type": "string"} | first | schema
    unwanted = ("anyOf", "examples", *(() if merged.get("default") else ("default",)))
    return {key: value for key, value in merged.items() if key not in unwanted}


_PAGING, _HISTORY = ("cursor", "limit"), ("beforeSeq", "afterSeq", "limit")
_SHORT = {"limit": PAGE}
TOOLS = {
    tool.name: tool
    for tool in (
        Tool("list_workspaces", workspaces.list_workspaces, "List your workspaces.", _PAGING),
        Tool(
            "list_conversations",
            conversations.list_conversations,
            "List your channels, DMs and followed threads, the most recent first, each with its "
            "name, its last message and whether it has anything unread.",
            ("kind", *_PAGING),
            _SHORT,
            previews=True,
        ),
        Tool(
            "list_channels",
            scopes.list_scopes,
            "List the channels and DMs that you can read, whether or not you have joined.",
            _PAGING,
            {"filter": "all"},
        ),
        Tool(
            "list_members",
            workspaces.list_members,
            "List the people and agents of the workspace, with the ids that mention them.",
            _PAGING,
        ),
        Tool(
            "read_messages",
            messages.list_messages,
            "Read the newest messages of a channel, DM or thread, oldest first. The replies to a "
            "message are in the scope that its `thread` names. Reading marks nothing as read.",
            _HISTORY,
            _SHORT,
        ),
        Tool(
            "read_file",
            files.download_file,
            "Read one of a message's files: text, a page at a time, or an image, reduced in size.",
            ("offset",),
            field_type=ReadFile,
        ),
        Tool(
            "search_messages",
            search.search,
            "Search the messages that you can read. More may follow a short page that has a "
            "`nextCursor`. To recall by meaning, try `mode` hybrid, and read any `notice`.",
            ("query", "scopeId", "mode", *_PAGING),
            previews=True,
        ),
        Tool(
            "list_mentions",
            conversations.list_mentions,
            "List the messages that mention you, newest first.",
            _PAGING,
            _SHORT,
        ),
        Tool(
            "send_message",
            messages.send_message,
            "Send a message to a channel, DM or thread that you have joined.",
            ("body", "clientMessageId"),
        ),
        Tool(
            "reply_to_message",
            messages.send_reply,
            "Reply in the thread under a message of a channel or DM. If the message is itself in "
            "a thread, use send_message with that thread's id.",
            ("body", "clientMessageId"),
        ),
        Tool("add_reaction", messages.add_reaction, "React to a message.", ("reaction",)),
    )
}
