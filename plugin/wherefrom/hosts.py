"""Tells this machine from others."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Such a host is never reached through a proxy, which would see the text and the credentials."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
