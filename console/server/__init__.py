"""The webhook and the HTTP API. Only `dutydesk serve` imports this."""
