"""A message with its attachments, each part under the name of its sender and its date."""

from wherefrom.read.mail.eml import from_eml
from wherefrom.read.mail.message import message_content
from wherefrom.read.mail.msg import from_msg

__all__ = ["from_eml", "from_msg", "message_content"]
