from tests.support.team import path_of


def start(author, scope_id, body="", **more):
    return author.send(scope_id, body, streaming=True, **more)


def try_append(author, message, offset, text):
    return author.request("POST", path_of(message) + "/append", {"offset": offset, "text": text})


def append(author, message, offset, text):
    return author.post(path_of(message) + "/append", offset=offset, text=text)["length"]


def finish(author, message, **fields):
    return author.post(path_of(message) + "/finish", **fields)["message"]


def read(person, message):
    return person.get(path_of(message))["message"]


def deltas_in(frames):
    return [frame for frame in frames if frame["kind"] == "delta"]


def next_delta(device):
    return device.until(lambda frame: frame["kind"] == "delta")[-1]
