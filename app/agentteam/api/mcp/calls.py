"""Runs a tool as a request to its route, in this process and with the caller's own token."""

import json
import re
from urllib.parse import urlencode

import msgspec
from starlette.types import Message, Scope

from agentteam.api.mcp.answers import for_a_model
from agentteam.api.mcp.file_reading import ReadFile, read_file
from agentteam.api.mcp.tools import SPELLINGS, TOOLS, Json, Tool
from agentteam.api.parsing import parse_query
from agentteam.errors import ApiError, BadRequest, NotFound
from agentteam.files.service import Files
from agentteam.im.commit.store import Store
from agentteam.im.identity import Identity, Principal

_ID = re.compile(r"\w{1,64}", re.ASCII)


class ToolCaller:
    def __init__(self, scope: Scope, principal: Principal) -> None:
        self.principal, self._scope = principal, scope
        self._store: Store = scope["app"].parts[Store]
        self._identity: Identity = scope["app"].parts[Identity]

    async def call(self, name: str, arguments: Json) -> Json:
        if (tool := TOOLS.get(name)) is None:
            raise NotFound(f"tool; there are {', '.join(TOOLS)}")
        # Models often fill an optional argument with null or "".
        given = {key: value for key, value in arguments.items() if value not in (None, "")}
        takes = [*tool.ids, *tool.fields]
        if not given.keys() <= set(takes):
            raise BadRequest(f"{name} takes only {', '.join(takes)}", "unknown_parameter")
        if not tool.ids and not self.principal.is_user:
            return {"workspaces": [{"workspaceId": await self._only_workspace()}]}
        if tool.ids and "workspaceId" not in given:
            given["workspaceId"] = await self._only_workspace()
        ids = {key: _checked_id(key, given.pop(key, None)) for key in tool.ids}
        fields = {SPELLINGS.get(key, key): value for key, value in given.items()}
        if tool.field_type is ReadFile:
            return await self._read_file(ids, fields)
        answer = await self._request(tool, ids, {**tool.defaults, **fields})
        if not ids:
            return answer
        member = await self._identity.sender(self.principal, ids["workspaceId"])
        return await for_a_model(self._store, member, answer, previews=tool.previews)

    async def _read_file(self, ids: dict[str, str], fields: Json) -> Json:
        """Its route answers with bytes, so this asks what the route does."""
        query = parse_query(fields, ReadFile)
        assert query is not None
        member = await self._identity.member(self.principal, ids["workspaceId"])
        return await read_file(self._scope["app"].parts[Files], member, ids["fileId"], query.offset)

    async def _only_workspace(self) -> str:
        q, owner_id = self._store.q, self.principal.owner_id
        if not self.principal.is_user:
            return await q.member_get_workspace(id=owner_id) or ""
        found = await q.member_list_by_user(user_id=owner_id, after_workspace_id="", limit=2)
        if not found:
            raise BadRequest("you are not a member of any workspace")
        if len(found) > 1:
            raise BadRequest(
                "you are in several workspaces: give `workspaceId`, from list_workspaces"
            )
        return found[0].workspace_id

    async def _request(self, tool: Tool, ids: dict[str, str], fields: Json) -> Json:
        query = "" if tool.writes else urlencode(fields, errors="surrogatepass")
        scope = {
            **self._scope,
            "method": tool.route.method,
            "path_params": ids,
            "query_string": query.encode(),
        }

        async def receive() -> Message:
            body = json.dumps(fields, ensure_ascii=False).encode(errors="surrogatepass")
            return {"type": "http.request", "body": body}

        response = await tool.route.respond(scope, receive)
        answer: Json = msgspec.json.decode(response.body)
        if response.status_code >= 400:
            raise ApiError(answer["error"]["message"], answer["error"]["code"])
        return answer


def _checked_id(name: str, value: object) -> str:
    if not isinstance(value, str) or not _ID.fullmatch(value := value.strip()):
        raise BadRequest(f"`{name}` must be an id, as another tool gave it")
    return value
