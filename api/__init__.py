"""The HTTP interface: routes, schemas and the event stream."""
