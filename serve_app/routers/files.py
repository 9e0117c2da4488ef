from hashlib import sha256
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from agw_actors.domain.attachments import LARGEST_FILE, safe_name
from agw_actors.domain.stream import File
from agw_actors.store.files import get_file, put_file
from agw_actors.usecases.visitors import note_upload
from serve_app.door import TheVisitor, for_members
from serve_app.schemas import FileOut
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/files", tags=["files"], max_body_size=LARGEST_FILE)

_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@router.post("", openapi_extra={"requestBody": _BYTES})
@for_members
async def upload(
    name: Annotated[str, Query(max_length=1_000)], request: Request, visitor: TheVisitor, web: TheWeb
) -> FileOut:
    """The body is the file itself. Put the result into the `files` of a message."""
    file = File(name, request.headers.get("content-type", ""), await request.body())
    if not visitor.is_admin:
        await web.ledger.run(note_upload, visitor.asker, sha256(file.data).hexdigest(), len(file.data))
    return FileOut.model_validate(await web.ledger.read(put_file, file))


@router.get("/{file_id}", response_class=Response, responses={200: _BYTES})
@for_members
async def download(file_id: str, visitor: TheVisitor, web: TheWeb, name: str = "file") -> Response:
    """Always as a download, so that nobody's file runs as a page of AGW's."""
    await web.check_may_have(visitor, file_id)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(safe_name(name), safe='')}"}
    return Response(await web.ledger.read(get_file, file_id), 200, headers, "application/octet-stream")
