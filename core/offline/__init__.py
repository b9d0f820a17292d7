"""Working while a shared database is out of reach.

`link` notices. `keeper` fills each person's locker with a `copy` while there is contact, and
replays their `journal`. A `Standby` is what one signed-in person reads and writes through.
"""
