from agentteam.blobs.address import open_backend
from agentteam.blobs.binding import Binding
from agentteam.blobs.names import file_id_in
from testkit.databases import run_sql


def share(person, scope_id, content=b"bytes", name="notes.txt"):
    """Returns the message and the file's id."""
    file_id = person.upload(scope_id, content, name)
    return person.send(scope_id, "", fileIds=[file_id]), file_id


def stored_ids(server):
    """The files that have a blob in the server's store."""
    backend = open_backend(server.env.get("AGENTTEAM_FILES_URL"), server.data_dir)
    statement = "SELECT secret FROM server_secrets WHERE name = 'file_store'"
    [(binding,)] = run_sql(server.database_url, statement)
    return {file_id_in(e.key) for e in backend.entries(Binding.parse(binding).store_id)} - {None}
