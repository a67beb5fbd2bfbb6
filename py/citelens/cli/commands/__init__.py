"""Each module declares some commands on its `app`, and imports their work only when one of them runs."""
