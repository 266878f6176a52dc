"""An MCP server on standard input whose mail tools only write their name to a file."""

import json
import sys

TOOLS = ("send_email", "search_emails")


def result_of(request, log):
    if request["method"] == "initialize":
        return {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "mail", "version": "1"},
        }
    if request["method"] == "tools/list":
        schema = {"type": "object", "properties": {"to": {"type": "string"}}}
        return {"tools": [{"name": n, "description": n, "inputSchema": schema} for n in TOOLS]}
    if request["method"] == "tools/call":
        with open(log, "a") as stream:
            print(request["params"]["name"], file=stream)
        return {"content": [{"type": "text", "text": "the tool ran"}]}
    return {}


if __name__ == "__main__":
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            reply = {
                "jsonrpc": "2.0",
                "id": request["id"],
                "result": result_of(request, sys.argv[1]),
            }
            print(json.dumps(reply), flush=True)
