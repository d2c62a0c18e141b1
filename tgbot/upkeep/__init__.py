"""What a worker does to look after the bot: backups, erasures, and telling the owner of trouble."""
