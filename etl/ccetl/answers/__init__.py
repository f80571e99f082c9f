"""What people ask. Each is handed an open database, and never opens one."""
