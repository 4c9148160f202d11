"""An application that sends its log through termwright's own bridge."""

import asyncio
import logging

from termwright import client_from_env
from termwright.client import CAPABILITIES_WITH_LOGS
from termwright.logging_bridge import install_log_handler


async def main():
    client = client_from_env(adapter_name="test", adapter_version="1", capabilities=CAPABILITIES_WITH_LOGS)
    assert await client.start()
    install_log_handler(client)
    logging.getLogger("db").error("no route to %s", "the database", extra={"attempt": 3})
    await asyncio.sleep(0)

asyncio.run(main())
