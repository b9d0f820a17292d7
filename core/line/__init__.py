"""LINE's wire format. Import the module that you need: the client brings httpx with it."""
