"""The MCP server, through which a writing assistant looks references up."""
