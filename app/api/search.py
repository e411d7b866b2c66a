from app.api.operations import Operations

operations = Operations("Search")
