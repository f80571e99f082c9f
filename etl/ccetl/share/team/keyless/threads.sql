select * exclude (spawned_at) from _threads
