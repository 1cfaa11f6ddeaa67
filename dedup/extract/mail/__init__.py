"""Mail in its two file formats, which both give a `message.Mail`."""
