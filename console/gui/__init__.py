"""The window. Its thread never touches the database, the keyring or the network."""
