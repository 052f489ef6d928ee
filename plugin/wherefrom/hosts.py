"""What every HTTP client of ours needs: who we are, which host is this machine, and how long to wait."""

import ipaddress
import re
import time
from email.utils import parsedate_to_datetime

from wherefrom.errors import UsageError
from wherefrom.version import __version__

LONGEST_PAUSE = 120  # seconds; a server that asks for more is reported, and never asked again sooner


def user_agent(contact: str) -> str:
    """Public endpoints, such as Wikidata's, ask for a way to reach whoever runs a client."""
    if not re.fullmatch(r"[ -~]*", contact):
        raise UsageError("WHEREFROM_CONTACT must be an email address or a URL, in ASCII")
    return f"wherefrom/{__version__}" + (f" ({contact})" if contact else "")


def retry_after(header: str) -> float | None:
    """In seconds. The header may be a fraction or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        return max(parsedate_to_datetime(header).timestamp() - time.time(), 0)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Such a host is never reached through a proxy, which would see the text and the credentials."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
